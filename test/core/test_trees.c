/* Boosted trees. The expected values follow from how each test's y is made. */
#include "check.h"
#include "draws.h"

#include "numeric/simd/vector.h"
#include "numeric/trees/boosting.h"
#include "numeric/trees/medians.h"

constexpr int N = 3001;

/* Input 0 is 0, 1 or 2 by turns. Input 1 is noise. */
static AfcTreeExamples three_groups(double **x, double **y)
{
    AfcRandom random = {1};
    *x = draw(&random, 2 * N, 1);
    *y = AFC_NEW(double, N);
    for (int i = 0; i < N; i++)
        (*x)[i] = i % 3;
    return (AfcTreeExamples){.n = N, .inputs = 2, .x = *x, .stride = N, .y = *y};
}

constexpr AfcBoosting USUAL = {
    .trees = 100, .leaves = 31, .rate = 0.1, .leaf_rows = 20, .bins = 255, .patience = 20};

static AfcTrees converged(const AfcTreeExamples *examples, AfcTreeLoss loss)
{
    AfcBoosting settings = USUAL;
    settings.loss = loss;
    settings.rate = 0.5;
    AfcTrees trees = afc_boost(examples, &settings).trees;
    assert_ok(afc_trees_check(&trees, examples->inputs));
    return trees;
}

static double at(const AfcTrees *trees, double first)
{
    return afc_trees_predict(trees, (double[]){first, 0});
}

static void each_loss_finds_its_own_centre(void **)
{
    double *x, *y;
    AfcTreeExamples examples = three_groups(&x, &y);
    examples.n = 3000;
    examples.inputs = 1;
    for (int i = 0; i < N; i++) /* a quarter of a group lie high */
        y[i] = (1 + x[i]) * (i / 3 % 4 == 0 ? 0.3 : 0.1);
    for (AfcTreeLoss loss = 0; loss <= AFC_TREE_LOGISTIC; loss++) {
        AfcTrees trees = converged(&examples, loss);
        for (int group = 0; group < 3; group++)
            assert_close(at(&trees, group), (1 + group) * (loss == AFC_TREE_ABSOLUTE ? 0.1 : 0.15),
                         1e-5);
    }
}

static void missing_values_are_learned_or_averaged(void **)
{
    double *x, *y;
    AfcTreeExamples examples = three_groups(&x, &y);
    for (int i = 0; i < N; i++)
        y[i] = 10 * x[i];
    AfcTrees trees = converged(&examples, AFC_TREE_SQUARED);
    assert_close(at(&trees, NAN), 10, 0.1);
    for (int group = 0; group < 3; group++) {
        for (int i = 0; i < N; i++)
            x[i] = i % 3 == group ? (double)NAN : i % 3;
        trees = converged(&examples, AFC_TREE_SQUARED);
        assert_close(at(&trees, NAN), 10 * group, 1e-4);
    }
}

static void one_split_divides_categories_in_any_order(void **)
{
    double *x, *y;
    AfcTreeExamples examples = three_groups(&x, &y);
    examples.is_category = (bool[]){true, false};
    for (int i = 0; i < N; i++) {
        x[i] = i % 250;
        y[i] = i % 250 % 5 == 2;
    }
    AfcBoosting stump = {.trees = 1, .leaves = 2, .rate = 1, .leaf_rows = 20, .bins = 255};
    AfcTrees trees = afc_boost(&examples, &stump).trees;
    for (int category = 0; category < 250; category++)
        assert_close(at(&trees, category), category % 5 == 2, 1e-5);
    assert_close(at(&trees, 252), 0.2, 0.003);
}

static void held_out_rows_stop_the_learning_of_noise(void **)
{
    AfcRandom random = {2};
    AfcTreeExamples examples = {N, 5, draw(&random, 5 * N, 1), N, .y = draw(&random, N, 1)};
    AfcBoosting settings = USUAL;
    settings.held_out = 1000;
    AfcBoosted boosted = afc_boost(&examples, &settings);
    assert_true(boosted.trees.roots.count < 10);
    assert_close(boosted.held_out_loss, 1, 0.06);
}

static void every_width_gives_the_same_bits(void **)
{
    AfcRandom random = {3};
    double *x = draw(&random, 11 * N, 1), *y = AFC_NEW(double, N);
    for (int i = 0; i < N; i++) {
        x[i] = afc_random_below(&random, 200);
        y[i] = sin(x[i]) + x[N + i] * x[10 * N + i] > draw_normal(&random);
        x[N + i] = i % 7 ? x[N + i] : NAN;
    }
    AfcTreeExamples examples = {N, 11, x, N, (bool[11]){true}, y};
    AfcBoosting settings = {AFC_TREE_LOGISTIC, 10, 31, 0.1, 20, 255, .thresholds = 3};
    AfcTrees widest = afc_boost(&examples, &settings).trees;
    for (int lanes = 2; lanes <= AFC_MAX_LANES; lanes *= 2) {
        afc_choose_lanes(lanes);
        AfcTrees trees = afc_boost(&examples, &settings).trees;
        assert_int_equal(trees.leaves.count, widest.leaves.count);
        assert_memory_equal(trees.leaves.at, widest.leaves.at, trees.leaves.count * sizeof(double));
    }
}

static void unsafe_trees_are_refused(void **)
{
    int stump = afc_pack_link((AfcLink){.step = 1});
    int links[5] = {stump}, places[5] = {}, bits[AFC_THRESHOLD_WORDS] = {}, sizes[1] = {};
    AfcTrees trees = {.is_category = {1, (int[1]){}},
                      .sizes = {1, sizes},
                      .roots = {1, (int[1]){}},
                      .links = {5, links},
                      .places = {5, places},
                      .bits = {AFC_THRESHOLD_WORDS, bits},
                      .leaves = {3, (double[3]){}}};
    const struct {
        int *at, value;
    } faults[] = {
        {links, afc_pack_link((AfcLink){.input = 1, .step = 1})},
        {links, afc_pack_link((AfcLink){.step = 4})},
        {links + 1, afc_pack_link((AfcLink){.leaf = 3})},
        {links + 1, stump},
        {places, 2 * AFC_BINS},
        {places + 1, AFC_BINS},
        {bits, 2},
        {sizes, 1},
        {trees.roots.at, 5},
    };
    for (int k = 0; k < AFC_COUNT(faults); k++) {
        int sound = *faults[k].at;
        assert_ok(afc_trees_check(&trees, 1));
        *faults[k].at = faults[k].value;
        assert_int_equal(afc_trees_check(&trees, 1), AFC_ARGUMENT);
        *faults[k].at = sound;
    }
}

static void a_median_has_half_on_each_side(void **)
{
    AfcRandom random = {4};
    for (int count = 1; count <= 200; count++) {
        double values[200];
        for (int i = 0; i < count; i++)
            values[i] = afc_random_below(&random, 20);
        double median = afc_lower_median(values, count);
        int below = 0, up_to = 0;
        for (int i = 0; i < count; i++) {
            below += values[i] < median;
            up_to += values[i] <= median;
        }
        assert_true(2 * below < count && 2 * up_to >= count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_loss_finds_its_own_centre),
        cmocka_unit_test(missing_values_are_learned_or_averaged),
        cmocka_unit_test(one_split_divides_categories_in_any_order),
        cmocka_unit_test(held_out_rows_stop_the_learning_of_noise),
        cmocka_unit_test(every_width_gives_the_same_bits),
        cmocka_unit_test(unsafe_trees_are_refused),
        cmocka_unit_test(a_median_has_half_on_each_side),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
