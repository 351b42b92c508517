// The report's data, as data.c wrote it. The page_*.js files and page.js are joined into one module.
const data = JSON.parse(document.getElementById("data").textContent);
const string = number => data.strings[number];
const text = number => data.texts[number].map(string).join("");
const configs = data.configs.map(config => string(config.title));

const VERDICTS = ["fail", "broken", "error", "inconclusive", "unread", "racy", "pass", "kept", "skip", "not run"];
const TAGGED_KINDS = ["not-seen", "fixed", "lost-evidence"]; // the changes that no standing tells of
const STRING_FIELDS = ["name", "hash", "family", "description", "verdict", "evidence", "standing", "gist", "errors",
                       "link", "control", "rarestFault", "oldVerdict", "feature"];
const LIST_FIELDS = ["reasons", "breakdowns"];
const TEXT_FIELDS = ["source", "lifted", "log", "rerun", "repro"];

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

    get isAudit() {
        return data.configs[this.config].isAudit;
    }

    get hasRun() {
        return this.runs > 0;
    }

    get kinds() {
        return data.kinds.filter((kind, bit) => this.changes >> bit & 1);
    }

    // Its standing, how it broke the driver, whether it went untested, and the key of each kind of change that it has.
    get statuses() {
        const isUntested = !["pass", "fail", "kept", "broken"].includes(this.verdict)
            && this.standing !== "unclaimed";
        return [this.standing, ...this.breakdowns, isUntested && "untested", ...this.kinds.map(kind => kind.key)]
            .filter(Boolean);
    }
}

for (const [field, column] of Object.entries(data.columns)) {
    const decode = STRING_FIELDS.includes(field) ? string
                 : LIST_FIELDS.includes(field) ? numbers => (numbers || []).map(string)
                 : TEXT_FIELDS.includes(field) ? text
                 : /outcomes$/i.test(field) ? outcomesOf
                 : value => value;
    Object.defineProperty(Result.prototype, field, {get() { return decode(column[this.row]); }});
}

function mostPressingFirst(unsorted) {
    const order = (a, b) => a < b ? -1 : a > b ? 1 : 0;
    const isNews = result => result.standing || ["fail", "broken", "error"].includes(result.verdict)
        || result.kinds.some(kind => TAGGED_KINDS.includes(kind.key));
    const tier = result => ({new: 0, unclaimed: 3})[result.standing] ?? (isNews(result) ? 1 : 2);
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
