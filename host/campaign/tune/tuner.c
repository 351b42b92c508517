#include "campaign/tune/tuner.h"

#include "campaign/tune/policy.h"
#include "record/launch.h"

#include <string.h>

enum { MAX_CANDIDATES = 48, MAX_MUTATIONS = 3 };

static const double probing_share = 0.05; /* of the time in the test's own launches */
static const double memory = 0.6;         /* of the launches before: a machine's timing drifts */

typedef struct {
    LitSettings settings;
    guint64 launches;
    LitRatio speed; /* instances and seconds */
    LitRatio hits[LIT_HIT_KINDS];
} Candidate;

struct LitTuner {
    LitLayout layout;
    LitPolicy policy;
    LitFixedSettings fixed;
    double shortest_launch; /* of all tests: much of that is the cost of launching */
    Candidate candidates[MAX_CANDIDATES];
    guint n_candidates, n_starters, next_starter;
    guint rotation; /* among the starters, kept from test to test */
    LitRatio probing;
    guint64 largest_launch;                  /* of this test */
    double enough_hits, hits[LIT_HIT_KINDS]; /* that the test's own instances stand for */
};

static double value_of(LitRatio ratio)
{
    return ratio.whole > 0 ? ratio.part / ratio.whole : 0;
}

static void blend(LitRatio *old, LitRatio new, double kept)
{
    *old = (LitRatio){.part = old->part * kept + new.part, .whole = old->whole *kept + new.whole};
}

LitTuner *lit_tuner_new(const LitTarget *target, const LitFixedSettings *fixed)
{
    LitTuner tuner = {
        .layout = target->layout, .policy = lit_policy(target), .fixed = *fixed, .shortest_launch = G_MAXDOUBLE};
    return g_memdup2(&tuner, sizeof tuner);
}

void lit_tuner_free(LitTuner *tuner)
{
    g_free(tuner);
}

/* The best kind of hit that has been seen, or LIT_HIT_KINDS if none has. */
static LitHitKind guide_of(const LitTuner *tuner)
{
    LitHitKind kind = 0;
    while (kind < LIT_HIT_KINDS && tuner->hits[kind] == 0)
        kind++;
    return kind;
}

/* Hits of that kind a second, or instances for LIT_HIT_KINDS. Most of a short launch is the cost of launching, so
 * settings that have had no other get the benefit of the doubt, and with it a large launch if they come close. */
static double rate_of(const LitTuner *tuner, const Candidate *candidate, LitHitKind kind)
{
    double doubt = value_of((LitRatio){2 * tuner->shortest_launch, candidate->speed.whole});
    return value_of(candidate->speed) * (1 + doubt) * (kind < LIT_HIT_KINDS ? value_of(candidate->hits[kind]) : 1);
}

static Candidate *best_for(LitTuner *tuner, LitHitKind kind)
{
    Candidate *best = tuner->candidates;
    for (Candidate *c = best; c < tuner->candidates + tuner->n_candidates; c++)
        best = rate_of(tuner, c, kind) > rate_of(tuner, best, kind) ? c : best;
    return best;
}

/* The starters stay, so that the search can begin afresh when the machine's timing changes. */
static Candidate *admit(LitTuner *tuner, LitSettings settings)
{
    for (const LitSettingInfo *info = lit_setting_infos; info < lit_setting_infos + LIT_SETTINGS; info++)
        if (tuner->fixed.mask >> (info - lit_setting_infos) & 1)
            lit_setting_set(info, &settings, lit_setting_get(info, &tuner->fixed.values));
    Candidate *least_used = &tuner->candidates[MAX_CANDIDATES - 1];
    for (Candidate *c = tuner->candidates; c < tuner->candidates + tuner->n_candidates; c++) {
        if (memcmp(&c->settings, &settings, sizeof settings) == 0)
            return c;
        least_used = c >= tuner->candidates + tuner->n_starters && c->launches < least_used->launches ? c : least_used;
    }
    Candidate *place = tuner->n_candidates < MAX_CANDIDATES ? &tuner->candidates[tuner->n_candidates++] : least_used;
    *place = (Candidate){.settings = settings};
    return place;
}

void lit_tuner_start_test(LitTuner *tuner, double enough_hits)
{
    const LitSettings *profiles = tuner->policy.profiles;
    LitSettings winner = tuner->n_candidates ? best_for(tuner, guide_of(tuner))->settings : profiles[0];
    tuner->enough_hits = enough_hits;
    tuner->n_candidates = tuner->next_starter = 0;
    tuner->probing = (LitRatio){0};
    tuner->largest_launch = 0;
    memset(tuner->hits, 0, sizeof tuner->hits);
    admit(tuner, profiles[0]);
    admit(tuner, winner);
    for (guint p = 1; p < tuner->policy.n_profiles; p++)
        admit(tuner, profiles[p]);
    tuner->n_starters = tuner->n_candidates;
}

/* Gives a random setting a neighbouring value, or any. */
static void mutate(LitSettings *settings, LitLayout layout, GRand *random)
{
    const LitSettingInfo *setting = &lit_setting_infos[g_rand_int_range(random, 0, LIT_SETTINGS)];
    int least = lit_setting_rank(setting, setting->tuned[layout].least);
    int most = lit_setting_rank(setting, setting->tuned[layout].most);
    int rank = lit_setting_rank(setting, lit_setting_get(setting, settings));
    gboolean rises = rank <= least || (rank < most && g_rand_boolean(random));
    rank = g_rand_boolean(random) ? rank + (rises ? 1 : -1) : g_rand_int_range(random, least, most + 1);
    lit_setting_set(setting, settings, setting->values[CLAMP(rank, least, most)]);
}

/* A variation of the base, or else the next starter. */
static Candidate *something_else(LitTuner *tuner, const Candidate *base, int most_mutations, GRand *random)
{
    LitSettings settings = base->settings;
    int mutations = g_rand_int_range(random, 0, most_mutations + 1);
    for (int m = 0; m < mutations; m++)
        mutate(&settings, tuner->layout, random);
    return mutations ? admit(tuner, settings) : &tuner->candidates[tuner->rotation++ % tuner->n_starters];
}

LitChoice lit_tuner_choose(LitTuner *tuner, GRand *random)
{
    LitHitKind guide = guide_of(tuner);
    LitChoice choice = {.size = 1, .seeks_hits = (guide < LIT_HIT_KINDS ? tuner->hits[guide] : 0) < tuner->enough_hits};
    Candidate *best = best_for(tuner, choice.seeks_hits ? guide : LIT_HIT_KINDS);
    Candidate *chosen = best;
    gboolean is_blind = choice.seeks_hits && (guide == LIT_HIT_KINDS || rate_of(tuner, chosen, guide) == 0);
    double probing = is_blind ? tuner->policy.blind_probing : probing_share;
    /* Nothing says what a fault would need, and the fastest settings often hide it. So all get equal time. */
    if (is_blind)
        chosen = &tuner->candidates[tuner->rotation++ % tuner->n_starters];
    /* The first starter also comes last, since a test's first launch is slow. */
    if (tuner->next_starter <= tuner->n_starters) {
        chosen = &tuner->candidates[tuner->next_starter++ % tuner->n_starters];
        choice.is_probe = TRUE;
    } else if (choice.seeks_hits && !lit_settings_are_all_fixed(&tuner->fixed) && value_of(tuner->probing) < probing) {
        chosen = something_else(tuner, chosen, is_blind ? tuner->policy.blind_mutations : MAX_MUTATIONS, random);
        choice.is_probe = TRUE;
    } else if (is_blind && chosen->speed.part > 0) {
        choice.size =
            rate_of(tuner, chosen, LIT_HIT_KINDS) / rate_of(tuner, best_for(tuner, LIT_HIT_KINDS), LIT_HIT_KINDS);
    }
    /* One that lost gets a fresh hearing. */
    if (choice.is_probe && chosen != best)
        *chosen = (Candidate){.settings = chosen->settings, .launches = chosen->launches};
    choice.settings = chosen->settings;
    choice.instances_per_second = value_of(chosen->speed);
    choice.hit_share = value_of(chosen->hits[LIT_PLAIN_HIT]);
    return choice;
}

void lit_tuner_learn(LitTuner *tuner, const LitChoice *choice, const LitYield *yield)
{
    Candidate *candidate = admit(tuner, choice->settings);
    candidate->launches++;
    blend(&tuner->probing, (LitRatio){choice->is_probe ? yield->seconds : 0, yield->seconds}, 1);
    tuner->shortest_launch = MIN(tuner->shortest_launch, yield->seconds);
    /* The first large launch finds its memory cold, which is no fault of the settings. */
    if (choice->is_probe || yield->instances <= 2 * tuner->largest_launch)
        blend(&candidate->speed, (LitRatio){(double)yield->instances, yield->seconds}, memory);
    tuner->largest_launch = MAX(tuner->largest_launch, yield->instances);
    for (LitHitKind kind = 0; kind < LIT_HIT_KINDS; kind++) {
        if (yield->hits[kind].whole > 0)
            blend(&candidate->hits[kind], yield->hits[kind], memory);
        tuner->hits[kind] += value_of(candidate->hits[kind]) * (double)yield->instances;
    }
}

void lit_tuner_count_uses(const LitTuner *tuner, json_t **settings)
{
    for (const Candidate *c = tuner->candidates; c < tuner->candidates + tuner->n_candidates; c++)
        if (c->launches)
            lit_count_settings(settings, &c->settings, c->launches);
}
