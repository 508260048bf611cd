/* Grown trees, written as the lists that are kept. */
#ifndef AFC_STORE_H
#define AFC_STORE_H

#include "numeric/trees/grow.h"

/* Empty lists with room for this many of the grower's trees. */
AfcTrees afc_room_for_trees(const AfcGrower *grower, int count);

/* Adds the grower's latest tree. A leaf's value is `unit` times that of its slot. */
void afc_store_tree(const AfcGrower *grower, const double *by_slot, double unit, AfcTrees *trees);

/* After the last tree: keeps those cuts that a split uses, and numbers the bins by them. */
void afc_store_cuts(const AfcBinned *binned, AfcTrees *trees);

#endif
