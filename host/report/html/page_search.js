// Finding results by the words of a search, and a test by the word of an address.
const FEWEST_DIGITS = 6; // of a hash in a search. Fewer could be a number or a word
const VERDICT_WORDS = {
    "fail": "fails failed failing failures",
    "error": "errors",
    "pass": "passed passes passing",
    "skip": "skipped skips",
};

const verdictHas = (verdict, word) => `${verdict} ${VERDICT_WORDS[verdict] ?? ""}`.includes(word);

// Whether a result has the word. Each distinct string is searched once, however many results share it.
let lowerStrings;
function matcher(word) {
    lowerStrings ??= data.strings.map(each => each.toLowerCase());
    const has = lowerStrings.map(each => each.includes(word));
    const {columns} = data;
    const plain = ["name", "family", "description", "gist", "errors", "link", "standing", "evidence", "feature"];
    const verdicts = VERDICTS.filter(verdict => verdictHas(verdict, word));
    const devices = data.configs.map(config => has[config.title] || config.words.some(each => has[each]));
    const kindHas = kind => [kind.key, kind.word, kind.heading].some(each => each.toLowerCase().includes(word));
    const kinds = data.kinds.reduce((bits, kind, bit) => bits | kindHas(kind) << bit, 0);
    return ({row, verdict, config, changes}) => verdicts.includes(verdict) || devices[config] || changes & kinds
        || plain.some(field => has[columns[field][row]])
        || (word.length >= FEWEST_DIGITS && lowerStrings[columns.hash[row]].startsWith(word))
        || (columns.reasons[row] || []).some(reason => has[reason])
        || data.texts[columns.source[row]].some(line => has[line])
        || data.texts[columns.log[row]].some(line => has[line])
        || columns.outcomes[row].some((cell, c) => c % 3 < 2 && has[cell]);
}

// Those that have each word. First comes a test of just that name, and then a result with such a verdict or label.
function searched(list, query) {
    const words = query.toLowerCase().match(/\S+/g);
    if (!words)
        return list;
    const matchers = words.map(matcher);
    const verdicts = VERDICTS.filter(verdict => words.some(word => word.length > 3 && verdictHas(verdict, word)));
    const isQuery = label => label.toLowerCase() === words.join(" ");
    const labels = result => [result.verdict, result.standing, result.family, result.feature,
                              ...result.kinds.map(kind => kind.word)];
    const ranks = [[], [], []];
    for (const result of list.filter(each => matchers.every(matches => matches(each))))
        ranks[isQuery(result.name) ? 0 : verdicts.includes(result.verdict) || labels(result).some(isQuery) ? 1 : 2]
            .push(result);
    return ranks.flat();
}

// By its hash, its name, or the start of its hash. An address turns the plus signs of a name into spaces.
function resultsCalled(word) {
    const ways = [
        result => result.hash === word,
        result => result.name === word || result.name === word.replaceAll(" ", "+"),
        result => word && result.hash.startsWith(word.toLowerCase()),
    ];
    return ways.map(way => results.filter(way)).find(found => found.length) ?? [];
}
