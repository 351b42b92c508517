/* The rendezvous, which starts the parties on a chunk of instances at the same time. It orders nothing.
 * This text is both OpenCL C and C11. PEEK and POST are a relaxed atomic load and store. */
typedef struct {
    global uint *arrivals; /* a line for each party, with the number of chunks that it has reached */
    uint parties, index;
    uint spin_budget, most_spins;
    uint refill;   /* of the budget, for each rendezvous that counts */
    uint most_lag; /* in rounds of idling */
    uint count;    /* the times that it had to wait and then saw all at its chunk: they ran at the same time */
} Party;

/* Waits for the others, but not for ever. Returns the rounds to idle before the chunk: the last to arrive would have a
 * head start, until the news reaches the others. */
static uint rendezvous(Party *me, uint chunk)
{
    const uint reached = chunk + 1, allowed = allowance(me->spin_budget);
    uint spins = 0, together = 1;
    POST(me->arrivals + (size_t)me->index * LIT_LINE_WORDS, reached);
    for (uint other = 0; other < me->parties; other++) {
        global uint *arrival = me->arrivals + (size_t)other * LIT_LINE_WORDS;
        uint seen = reached;
        while (other != me->index && (seen = PEEK(arrival)) < reached && ++spins < allowed) {
        }
        together &= seen == reached;
    }
    me->spin_budget -= spins < me->spin_budget ? spins : me->spin_budget;
    if (!together || spins == 0)
        return me->most_lag - me->most_lag * (chunk * 5 & 7) / 16;
    me->count++;
    me->spin_budget = refilled(me->spin_budget, me->refill, me->most_spins);
    return 0;
}

/* The rounds that each thread then idles. Over the chunks, each of two threads leads, by varied distances. */
static uint skew(uint chunk, uint thread, uint mask)
{
    return (chunk + 1) * (2 * thread + 1) * 2654435761U >> 16 & mask;
}
