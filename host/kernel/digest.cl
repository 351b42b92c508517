/* Checks the work-items' reports. This text is both OpenCL C and C11. Where a launch has few reports, the host reads
 * them. Otherwise a later launch of the kernel makes a few digests of them, with plain loads and stores alone. */
typedef struct {
    uint findings;          /* LIT_FOUND_ bits */
    uint reports, finished; /* sums that the host can foretell, so it need not trust that all were checked */
    uint all_rendezvous, most_rendezvous;
} Digest;

static uint instances_due(global const LitPlan *plan, uint slots, uint lanes, uint id)
{
    const uint group_id = id / (slots * lanes), item = id % (slots * lanes), cluster_groups = plan->cluster_groups;
    const uint wave_groups = plan->groups / plan->waves, wave_clusters = wave_groups / cluster_groups;
    const uint position = (group_id % wave_groups * plan->shuffle + plan->shift) % wave_groups;
    const uint in_wave = plan->spreads ? position % wave_clusters : position / cluster_groups;
    const uint group = plan->spreads ? position / wave_clusters : position % cluster_groups;
    const uint slot = ((plan->packs_slots ? item : item / lanes) + plan->rotation) % slots;
    const uint rank = plan->packs_slots ? item / slots : item % lanes;
    if (in_wave * plan->waves + group_id / wave_groups >= plan->clusters || rank >= plan->active_lanes)
        return 0;
    const uint steps = plan->chunk / plan->step, n_assignments = plan->trades ? cluster_groups : 1;
    uint played = 0;
    ROLLED
    for (uint trade = 0; trade < n_assignments; trade++) {
        const uint assignment = (group + trade) % cluster_groups;
        const uint its_steps = (steps + n_assignments - 1 - trade) / n_assignments;
        ROLLED
        for (uint row = plan->assignments[assignment]; row < plan->assignments[assignment + 1]; row++)
            played += plan->bodies[row][slot] ? its_steps : 0;
    }
    return played * plan->step * plan->chunks;
}

/* `report` is that of the work-item with this global id, in the launch that had this plan. */
static void digest_report(Digest *digest, global const LitPlan *plan, global const uint *report, uint slots, uint lanes,
                          uint id)
{
    const uint due = instances_due(plan, slots, lanes, id);
    const uint entered = report[LIT_REPORT_ENTERED], finished = report[LIT_REPORT_FINISHED];
    const uint met = report[LIT_REPORT_RENDEZVOUS];
    global const uint *neighbour = id % slots ? report - LIT_REPORT_WORDS : report;
    digest->findings |= (entered == 0 ? LIT_FOUND_ABSENT : 0U) |
                        (entered > 1 || finished > due ? LIT_FOUND_TWICE : 0U) |
                        (finished < due || report[LIT_REPORT_CANARY] != plan->canary ? LIT_FOUND_SHORT : 0U) |
                        (report[LIT_REPORT_SUB_GROUP] != neighbour[LIT_REPORT_SUB_GROUP] ? LIT_FOUND_MISPLACED : 0U) |
                        (report[LIT_REPORT_ESCAPED] ? LIT_FOUND_ESCAPE : 0U);
    digest->reports++;
    digest->finished += finished;
    digest->all_rendezvous += met;
    digest->most_rendezvous = met > digest->most_rendezvous ? met : digest->most_rendezvous;
}
