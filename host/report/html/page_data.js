// The report's data, as html_data.c wrote it. The page_*.js files and page.js are joined into one module.
const data = JSON.parse(document.getElementById("data").textContent);
const string = number => data.strings[number];
const text = number => data.texts[number].map(string).join("");
const configs = data.configs.map(string);

const VERDICTS = ["fail", "error", "inconclusive", "racy", "pass", "skip"];
const STRING_FIELDS = ["name", "hash", "family", "description", "verdict", "evidence", "standing", "gist", "errors",
                       "link", "control", "rarestFault", "oldVerdict"];
const TEXT_FIELDS = ["source", "log", "rerun", "repro"];

// Null if there is no such result.
function outcomesOf(cells) {
    if (!cells)
        return null;
    const outcomes = [];
    for (let c = 0; c < cells.length; c += 3)
        outcomes.push({state: string(cells[c]), kind: string(cells[c + 1]), count: cells[c + 2]});
    return outcomes;
}

// One test on one device. A field is decoded when it is read.
class Result {
    constructor(row) {
        this.row = row;
    }

    get device() {
        return configs[this.config];
    }

    // Its standing, and the key of each kind of change that it has.
    get statuses() {
        const changes = data.kinds.filter((kind, bit) => this.changes >> bit & 1).map(kind => kind.key);
        return this.standing ? [this.standing, ...changes] : changes;
    }
}

for (const [field, column] of Object.entries(data.columns)) {
    const decode = STRING_FIELDS.includes(field) ? string
                 : TEXT_FIELDS.includes(field) ? text
                 : /outcomes$/i.test(field) ? outcomesOf
                 : value => value;
    Object.defineProperty(Result.prototype, field, {get() { return decode(column[this.row]); }});
}

function mostPressingFirst(unsorted) {
    const order = (a, b) => a < b ? -1 : a > b ? 1 : 0;
    const tier = result => ({new: 0, unclaimed: 2})[result.standing] ?? 1;
    const urgency = result => tier(result) * VERDICTS.length + VERDICTS.indexOf(result.verdict);
    return unsorted.map(result => ({result, urgency: urgency(result), name: result.name}))
        .sort((a, b) => a.urgency - b.urgency || order(a.name, b.name))
        .map(entry => entry.result);
}

const results = mostPressingFirst((data.columns.name ?? []).map((name, row) => new Result(row)));
const resultsOf = hash => results.filter(result => result.hash === hash).sort((a, b) => a.config - b.config);

const changes = data.changes.map(([kind, device, name, hash, detail, before, after]) => ({
    kind: data.kinds[kind], device: string(device), name: string(name), hash: string(hash), detail: string(detail),
    before, after,
}));

// Whether a result has the word. Each distinct string is searched once, however many results share it.
let lowerStrings;
function matcher(word) {
    lowerStrings ??= data.strings.map(each => each.toLowerCase());
    const has = lowerStrings.map(each => each.includes(word));
    const {columns} = data;
    const searched = [columns.name, columns.family, columns.description, columns.gist, columns.errors, columns.link];
    return ({row}) => searched.some(column => has[column[row]])
        || (word.length >= 8 && lowerStrings[columns.hash[row]].startsWith(word))
        || data.texts[columns.source[row]].some(line => has[line])
        || data.texts[columns.log[row]].some(line => has[line])
        || columns.outcomes[row].some((cell, c) => c % 3 < 2 && has[cell]);
}
