/* OpenCL promises no progress between work-groups, so a work-item's waits are paid from a budget of rounds. */

/* What the next wait may take. It gets a few rounds even when the budget is spent. */
static uint allowance(uint budget)
{
    return budget > 64 ? budget : 64;
}

/* Waiting for a slower thread that does come must not use the budget up. */
static uint refilled(uint budget, uint refill, uint most)
{
    return budget + refill < most ? budget + refill : most;
}
