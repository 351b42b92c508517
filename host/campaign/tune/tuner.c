#include "campaign/tune/tuner.h"

#include "campaign/tune/profiles.h"

#include <math.h>
#include <string.h>

enum { MAX_CANDIDATES = 48, FEW_EVENTS = 8, MAX_MUTATIONS = 3, MAX_EXCUSES = 8 };

/* Of the time in the test's own launches. */
static const double probing_share = 0.08;
static const double least_curiosity = 0.2;
/* Small launches flatter: they fit a cache, and of many probes some are lucky. */
static const double least_trust = 0.6;
/* Older launches count for less: a machine's timing drifts. */
static const double memory = 0.6;
/* Of an overlap against a hit, and of any instance against an overlap. */
static const double lesser_worth = 1e-12;

typedef struct {
    double part, whole;
} Ratio;

typedef struct {
    LitSettings settings;
    guint64 launches;
    guint64 last_large; /* the round of its last large launch */
    Ratio hits, overlapping;
    Ratio small_speed, speed; /* instances per second */
} Candidate;

struct LitTuner {
    LitLayout layout;
    gboolean is_on_cpu;
    LitFixedSettings fixed;
    LitGoal goal;
    double shortest_launch; /* of all tests: nearly all of that is the cost of launching */
    Candidate candidates[MAX_CANDIDATES];
    guint n_candidates, n_starters, next_starter;
    Ratio probing;      /* seconds */
    Ratio promise_kept; /* what a first large launch scored, against the small ones that earned it */
    Candidate *current;
    gboolean is_probing;
    guint64 rounds; /* of this test */
    gboolean has_hit;
    guint rotation;     /* among the starters, kept from test to test */
    guint disturbances; /* launches in a row */
};

static void ratio_add(Ratio *ratio, double part, double whole)
{
    *ratio = (Ratio){.part = ratio->part * memory + part, .whole = ratio->whole * memory + whole};
}

/* A rare event is not forgotten: its few sightings are all that is known of it. */
static void count_events(Ratio *ratio, guint64 events, guint64 chances)
{
    double kept = ratio->part >= FEW_EVENTS ? memory : 1;
    *ratio = (Ratio){.part = ratio->part * kept + (double)events, .whole = ratio->whole * kept + (double)chances};
}

static double ratio_value(Ratio ratio)
{
    return ratio.whole > 0 ? ratio.part / ratio.whole : 0;
}

LitTuner *lit_tuner_new(const LitTarget *target, const LitFixedSettings *fixed)
{
    LitTuner *tuner = g_new0(LitTuner, 1);
    tuner->layout = target->layout;
    tuner->is_on_cpu = target->is_on_host_cores;
    tuner->fixed = *fixed;
    tuner->shortest_launch = G_MAXDOUBLE;
    return tuner;
}

void lit_tuner_free(LitTuner *tuner)
{
    g_free(tuner);
}

static double speed_of(const Candidate *candidate)
{
    return ratio_value(candidate->speed.whole > 0 ? candidate->speed : candidate->small_speed);
}

static double trust_in(const LitTuner *tuner, const Candidate *candidate)
{
    return candidate->speed.whole > 0 ? 1 : CLAMP(ratio_value(tuner->promise_kept), least_trust, 1);
}

/* Where the instances are counted out, a slower setting makes the run longer: twice the time must buy four times the
 * evidence. */
static double worth_of(const LitTuner *tuner, Ratio share)
{
    return tuner->goal.is_timed ? ratio_value(share) : sqrt(MIN(ratio_value(share), tuner->goal.enough_share));
}

static double score_of(const LitTuner *tuner, const Candidate *candidate)
{
    double hits = worth_of(tuner, candidate->hits);
    double overlapping = worth_of(tuner, candidate->overlapping);
    return (hits + lesser_worth * (overlapping + lesser_worth)) * speed_of(candidate) * trust_in(tuner, candidate);
}

static Candidate *best_candidate(LitTuner *tuner)
{
    Candidate *best = tuner->candidates;
    for (guint c = 1; c < tuner->n_candidates; c++)
        if (score_of(tuner, &tuner->candidates[c]) > score_of(tuner, best))
            best = &tuner->candidates[c];
    return best;
}

/* The first few stay, so that the search can start afresh when the machine's timing changes. */
static Candidate *least_useful(LitTuner *tuner)
{
    const Candidate *best = best_candidate(tuner);
    Candidate *least = NULL;
    for (Candidate *c = tuner->candidates + tuner->n_starters; c < tuner->candidates + MAX_CANDIDATES; c++)
        if (c != best && (!least || c->launches < least->launches ||
                          (c->launches == least->launches && score_of(tuner, c) < score_of(tuner, least))))
            least = c;
    return least;
}

static Candidate *admit(LitTuner *tuner, LitSettings settings)
{
    for (int k = 0; k < LIT_SETTINGS; k++)
        if (tuner->fixed.mask >> k & 1)
            lit_setting_set(&lit_setting_infos[k], &settings,
                            lit_setting_get(&lit_setting_infos[k], &tuner->fixed.values));
    for (guint c = 0; c < tuner->n_candidates; c++)
        if (memcmp(&tuner->candidates[c].settings, &settings, sizeof settings) == 0)
            return &tuner->candidates[c];
    Candidate *place =
        tuner->n_candidates < MAX_CANDIDATES ? &tuner->candidates[tuner->n_candidates++] : least_useful(tuner);
    *place = (Candidate){.settings = settings};
    return place;
}

void lit_tuner_start_test(LitTuner *tuner, LitGoal goal)
{
    LitProfiles profiles = lit_profiles(tuner->layout, goal.is_timed);
    tuner->goal = goal;
    LitSettings winner = tuner->n_candidates ? best_candidate(tuner)->settings : profiles.settings[0];
    tuner->n_candidates = tuner->next_starter = 0;
    tuner->rounds = 0;
    tuner->has_hit = FALSE;
    tuner->probing = (Ratio){0};
    /* The first launch has enough chunks to prove overlap, so the winner, whose chunks may be big, comes second. */
    admit(tuner, profiles.settings[0]);
    admit(tuner, winner);
    for (guint p = 0; p < profiles.count; p++)
        admit(tuner, profiles.settings[p]);
    tuner->n_starters = tuner->n_candidates;
}

/* Gives a random setting a neighbouring value, or any. On a CPU the first settings matter most, and are drawn most
 * often. */
static void mutate(const LitTuner *tuner, LitSettings *settings, GRand *random)
{
    int first = g_rand_int_range(random, 0, LIT_SETTINGS);
    int second = g_rand_int_range(random, 0, LIT_SETTINGS);
    const LitSettingInfo *setting = &lit_setting_infos[tuner->layout == LIT_LAYOUT_CPU ? MIN(first, second) : first];
    int least = lit_setting_rank(setting, setting->tuned[tuner->layout].least);
    int most = lit_setting_rank(setting, setting->tuned[tuner->layout].most);
    int rank = lit_setting_rank(setting, lit_setting_get(setting, settings));
    gboolean rises = rank <= least || (rank < most && g_rand_boolean(random));
    rank = g_rand_int_range(random, 0, 3) ? rank + (rises ? 1 : -1) : g_rand_int_range(random, least, most + 1);
    lit_setting_set(setting, settings, setting->values[CLAMP(rank, least, most)]);
}

/* A variation of `base`, or one that was tried before and may do better now. */
static Candidate *something_else(LitTuner *tuner, const Candidate *base, int mutations, GRand *random)
{
    LitSettings settings = base->settings;
    for (int m = 0; m < mutations; m++)
        mutate(tuner, &settings, random);
    guint among = g_rand_boolean(random) ? tuner->n_candidates : tuner->n_starters;
    return mutations ? admit(tuner, settings) : &tuner->candidates[g_rand_int_range(random, 0, (gint32)among)];
}

/* Settings under which most instances are hits leave little to look for. */
static double curiosity(const Candidate *best)
{
    return 1 - (1 - least_curiosity) * MIN(ratio_value(best->hits), 1);
}

/* One slow moment can sink a good profile, and a probe cannot show its speed. So its claim grows while it waits. */
static Candidate *challenger(LitTuner *tuner, Candidate *best)
{
    enum { ROUNDS_TO_DOUBLE = 100 };
    Candidate *chosen = best;
    double highest = score_of(tuner, best);
    for (Candidate *c = tuner->candidates; c < tuner->candidates + tuner->n_starters; c++) {
        double wait = c->speed.whole > 0 ? (double)(tuner->rounds - c->last_large) / ROUNDS_TO_DOUBLE : 2;
        double claim = score_of(tuner, c) * (1 + wait * curiosity(best));
        if (c != best && claim > highest) {
            chosen = c;
            highest = claim;
        }
    }
    return chosen;
}

LitChoice lit_tuner_choose(LitTuner *tuner, GRand *random)
{
    Candidate *best = best_candidate(tuner);
    tuner->is_probing = TRUE;
    if (tuner->next_starter < tuner->n_starters) {
        tuner->current = &tuner->candidates[tuner->next_starter];
    } else if (best->hits.part == 0 && (!tuner->is_on_cpu || tuner->goal.is_timed)) {
        /* Overlap is a poor guide to a rare outcome, so the search stays wide, unless a CPU is to be done soon. */
        int mutations = tuner->is_on_cpu ? MAX_MUTATIONS : LIT_SETTINGS;
        const Candidate *any = &tuner->candidates[g_rand_int_range(random, 0, (gint32)tuner->n_candidates)];
        tuner->current =
            something_else(tuner, tuner->is_on_cpu ? best : any, g_rand_boolean(random) ? mutations : 0, random);
        tuner->is_probing = tuner->current->launches == 0;
    } else if (best->hits.part == 0 && best->overlapping.part > 0 && tuner->layout == LIT_LAYOUT_CPU) {
        /* Nothing says which settings a fault would need, and the fastest often hide it, so the profiles rotate. */
        tuner->current = &tuner->candidates[tuner->rotation++ % tuner->n_starters];
        tuner->is_probing = FALSE;
    } else if (!lit_settings_are_all_fixed(&tuner->fixed) &&
               ratio_value(tuner->probing) < probing_share * curiosity(best)) {
        tuner->current = something_else(tuner, best, g_rand_int_range(random, 0, MAX_MUTATIONS + 1), random);
    } else {
        tuner->current = tuner->goal.is_timed ? challenger(tuner, best) : best;
        tuner->is_probing = FALSE;
    }
    /* One that lost gets a fresh hearing. */
    if (tuner->is_probing && tuner->current != best)
        *tuner->current = (Candidate){.settings = tuner->current->settings, .launches = tuner->current->launches};
    return (LitChoice){.settings = tuner->current->settings,
                       .is_probe = tuner->is_probing,
                       .instances_per_second = speed_of(tuner->current),
                       .hit_share = ratio_value(tuner->current->hits)};
}

static void learn_from_hits(LitTuner *tuner, const LitYield *yield)
{
    count_events(&tuner->current->hits, yield->hits, yield->judged);
    /* The profiles that were tried before any hit may only have had the wrong seeds. */
    if (!tuner->has_hit && yield->hits && tuner->rounds > 1 && tuner->goal.is_timed)
        tuner->next_starter = 0;
    tuner->has_hit |= yield->hits > 0;
}

void lit_tuner_learn(LitTuner *tuner, const LitYield *yield)
{
    Candidate *candidate = tuner->current;
    double instances = (double)yield->instances;
    tuner->probing.part += tuner->is_probing ? yield->seconds : 0;
    tuner->probing.whole += yield->seconds;
    gboolean is_promoted = !yield->is_small && candidate->speed.whole == 0;
    double promised = score_of(tuner, candidate) / trust_in(tuner, candidate);
    candidate->launches++;
    tuner->rounds++;
    tuner->next_starter = MIN(tuner->next_starter + 1, tuner->n_starters);
    candidate->last_large = yield->is_small ? candidate->last_large : tuner->rounds;
    tuner->disturbances = yield->is_disturbed ? tuner->disturbances + 1 : 0;
    /* A core was taken away for a moment, which would have sunk any settings. */
    if (yield->is_disturbed && tuner->disturbances <= MAX_EXCUSES && candidate->speed.whole > 0)
        return;
    tuner->shortest_launch = MIN(tuner->shortest_launch, yield->seconds);
    /* A small launch stands for a large one, which would spread the cost of launching thinner. */
    if (yield->is_small)
        ratio_add(&candidate->small_speed, instances, yield->seconds - tuner->shortest_launch / 2);
    else
        ratio_add(&candidate->speed, instances, yield->seconds);
    count_events(&candidate->overlapping, yield->overlapping, yield->instances);
    if (yield->judged)
        learn_from_hits(tuner, yield);
    if (is_promoted && promised > 0)
        ratio_add(&tuner->promise_kept, MIN(score_of(tuner, candidate) / promised, 2), 1);
}

static int by_launches(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const LitSettingsUse *)a)->launches;
    guint64 second = ((const LitSettingsUse *)b)->launches;
    return (first < second) - (first > second);
}

GArray *lit_tuner_uses(const LitTuner *tuner)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(LitSettingsUse));
    for (const Candidate *c = tuner->candidates; c < tuner->candidates + tuner->n_candidates; c++)
        if (c->launches)
            g_array_append_vals(uses, &(LitSettingsUse){.settings = c->settings, .launches = c->launches}, 1);
    g_array_sort(uses, by_launches);
    return uses;
}
