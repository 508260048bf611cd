/* A sum of decision trees as flat lists, which a field table can store, and its value for a row. */
#ifndef AFC_TREES_H
#define AFC_TREES_H

#include "base/util.h"

constexpr int AFC_MAX_TREES = 10000;
constexpr int AFC_MAX_LEAVES = 255;
constexpr int AFC_MAX_NODES = AFC_MAX_TREES * (2 * AFC_MAX_LEAVES - 1);

/* A category is a whole number below this. With a missing value's, the bins then fit a byte. */
constexpr int AFC_MAX_CATEGORIES = 255;

/* A set of bins is a run of ints, of which the sign bit is left alone. */
constexpr int AFC_BITS_IN_WORD = 31;

typedef enum AfcLoss : int {
    AFC_SQUARED_LOSS,  /* the trees give the mean */
    AFC_ABSOLUTE_LOSS, /* the median */
    AFC_POISSON_LOSS,  /* the logarithm of the mean of a y that is never negative */
    AFC_LOGISTIC_LOSS, /* the log odds of a y between 0 and 1 */
} AfcLoss;

/* Where a split sends a missing value. */
typedef enum AfcMissingRule : int {
    AFC_MISSING_LEFT,
    AFC_MISSING_RIGHT,
    AFC_MISSING_BOTH, /* training met none here, so both sides are averaged by their shares */
} AfcMissingRule;

/* A node's link holds these, from the lowest bit up. A leaf's link is 0. */
typedef struct AfcLink {
    int input;       /* 11 bits */
    int step;        /* 9 bits: how many nodes on the left child lies; the right one follows it */
    bool by_set;     /* 1 bit: the input is a category */
    int missing;     /* 2 bits: an AfcMissingRule */
    int right_share; /* 8 bits: of the training weight, in 255ths */
} AfcLink;

static_assert(AFC_MAX_INPUTS <= 1 << 11 && 2 * AFC_MAX_LEAVES <= 1 << 9);

static inline int afc_pack_link(AfcLink link)
{
    return link.input | link.step << 11 | link.by_set << 20 | link.missing << 21 |
           link.right_share << 23;
}

static inline AfcLink afc_unpack_link(int bits)
{
    return (AfcLink){bits & 0x7ff, bits >> 11 & 0x1ff, bits >> 20 & 1, bits >> 21 & 3, bits >> 23};
}

typedef struct AfcTrees {
    int loss;           /* an AfcLoss */
    double base;        /* the score before any tree */
    AfcInts categories; /* for each input: how many it has, or 0 for a number */
    AfcInts roots;      /* each tree's first node */
    AfcInts links;      /* for each node */
    /*
     * For each node. A leaf adds its value to the score. A number above the value goes right. For a
     * category c the value is a place in `sets`, and it goes right if bit c + 1 from there is set.
     */
    AfcReals values;
    AfcInts sets;
} AfcTrees;

/* The words in a set of this many categories. */
static inline int afc_set_words(int categories)
{
    return categories / AFC_BITS_IN_WORD + 1;
}

/* Whether lists from outside, whose ints are not negative, are safe to evaluate. */
AfcStatus afc_trees_check(const AfcTrees *trees, int inputs);

/*
 * The base plus a leaf of each tree. NaN is a missing value. A category that training never met
 * gets the average over those that it did. Allocates nothing.
 */
double afc_trees_score(const AfcTrees *trees, const double *x);

/* A score in y's units. */
double afc_score_to_y(AfcLoss loss, double score);

static inline double afc_trees_predict(const AfcTrees *trees, const double *x)
{
    return afc_score_to_y(trees->loss, afc_trees_score(trees, x));
}

#endif
