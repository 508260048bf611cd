/* A sum of decision trees as flat lists, which a field table can store, and its value for a row. */
#ifndef AFC_TREES_H
#define AFC_TREES_H

#include "base/util.h"

constexpr int AFC_MAX_TREES = 10000;
constexpr int AFC_MAX_LEAVES = 255;
constexpr int AFC_MAX_NODES = AFC_MAX_TREES * (2 * AFC_MAX_LEAVES - 1);

/*
 * Trees see each input as the number of a bin. Bin 0 holds the missing values, category c is bin
 * c + 1, and a number above k of its input's cuts is in bin k + 1.
 */
constexpr int AFC_BINS = 256;
constexpr int AFC_MAX_CATEGORIES = AFC_BINS - 1;

/*
 * A split has a place in one long run of bits, and bin b goes right if the bit b places on is set.
 * The run starts with AFC_BINS zeros and as many ones, which serve every threshold on a number.
 */
constexpr int AFC_BITS_IN_WORD = 16;
constexpr int AFC_THRESHOLD_WORDS = 2 * AFC_BINS / AFC_BITS_IN_WORD;

typedef enum AfcTreeLoss : int {
    AFC_TREE_SQUARED,  /* the trees give the mean */
    AFC_TREE_ABSOLUTE, /* the median */
    AFC_TREE_POISSON,  /* the logarithm of the mean of a y that is never negative */
    AFC_TREE_LOGISTIC, /* the log odds of a y between 0 and 1 */
} AfcTreeLoss;

/* Where a split sends a missing value. */
typedef enum AfcMissingRule : int {
    AFC_MISSING_LEFT,
    AFC_MISSING_RIGHT,
    AFC_MISSING_BOTH, /* training met none here, so both sides are averaged by their shares */
} AfcMissingRule;

/* A node's link holds these, from the lowest bit up. */
typedef struct AfcLink {
    int input;   /* 11 bits; 0 for a leaf */
    int step;    /* 9 bits: how many nodes on its left child lies, before the right; 0 for a leaf */
    int missing; /* 2 bits: an AfcMissingRule */
    union {      /* 8 bits */
        int right_share; /* of the training rows, in 255ths */
        int leaf;        /* its number in its tree */
    };
} AfcLink;

static_assert(AFC_MAX_INPUTS <= 1 << 11 && 2 * AFC_MAX_LEAVES <= 1 << 9);

static inline int afc_pack_link(AfcLink link)
{
    return link.input | link.step << 11 | link.missing << 20 | link.right_share << 22;
}

static inline AfcLink afc_unpack_link(int bits)
{
    return (AfcLink){bits & 0x7ff, bits >> 11 & 0x1ff, bits >> 20 & 3, {bits >> 22 & 0xff}};
}

typedef struct AfcTrees {
    int loss;            /* an AfcTreeLoss */
    double base;         /* the score before any tree */
    AfcInts is_category; /* for each input */
    AfcInts sizes;       /* for each input: its number of categories, or of cuts */
    AfcReals cuts;       /* of one input after another, ascending */
    AfcInts roots;       /* each tree's first node */
    AfcInts links;       /* for each node */
    AfcInts places;      /* for each node, in the run of bits; 0 for a leaf */
    AfcInts bits;        /* that run, AFC_BITS_IN_WORD to an int */
    AfcReals leaves;     /* what each adds to the score, tree after tree */
} AfcTrees;

/* Whether lists from outside, whose ints are not negative, are safe to evaluate. */
AfcStatus afc_trees_check(const AfcTrees *trees, int inputs);

/*
 * The base plus a leaf of each tree. NaN is a missing value. A category that training never met
 * gets the average over those that it did. Allocates nothing.
 */
double afc_trees_score(const AfcTrees *trees, const double *x);

/* A score in y's units. */
double afc_score_to_y(AfcTreeLoss loss, double score);

static inline double afc_trees_predict(const AfcTrees *trees, const double *x)
{
    return afc_score_to_y(trees->loss, afc_trees_score(trees, x));
}

#endif
