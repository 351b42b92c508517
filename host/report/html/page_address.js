// The address, whose fragment holds the filters, the open test and the section. Each thing that a reader does is one
// entry of the history, so that Back undoes just that. The browser itself brings back the place on the page.
//
// Each entry that the page has seen has a state. Its `depth` counts the entries since a test was opened from the page.
let isLeaving = false; // the history is on its way back
let typing = null; // the search that is being typed: the words `before` it, and its `address` before any deletion

const isSection = id => byId(id)?.matches("main > section");

// A lone word is a section, or else a test.
function stateOf(fragment) {
    const state = new URLSearchParams(fragment);
    const [word = ""] = state.keys();
    if (fragment.includes("=") || !word)
        return state;
    return new URLSearchParams({[isSection(word) ? "at" : "test"]: word});
}

const readState = () => stateOf(location.hash.slice(1));

// An empty value removes its key.
function addressWith(values) {
    const state = readState();
    for (const [key, value] of Object.entries(values))
        value ? state.set(key, value) : state.delete(key);
    return `#${state}`;
}

function step(values, depth = 0) {
    typing = null;
    if (addressWith(values) !== addressWith({}))
        history.pushState({depth}, "", addressWith(values));
    follow();
}

function openTest(values) {
    const {depth} = history.state;
    step(values, !readState().has("test") ? 1 : depth && depth + 1);
}

// Closing a test takes back the steps that opened it. If a link from elsewhere did, there are none.
function closeTest() {
    if (isLeaving || !readState().has("test"))
        return;
    isLeaving = history.state.depth > 0;
    isLeaving ? history.go(-history.state.depth) : step({test: "", on: ""});
}

// A search is one step, however many keys it takes. To delete all that was typed is another.
function search(words) {
    if (typing && (!words || words === typing.before)) {
        history.replaceState(history.state, "", typing.address);
        step({q: words});
    } else if (typing) {
        const isLonger = words.length >= readState().get("q").length;
        history.replaceState(history.state, "", addressWith({q: words}));
        typing.address = isLonger ? location.hash : typing.address;
        follow();
    } else {
        const before = readState().get("q");
        step({q: words, at: ""});
        typing = words && words !== before ? {before, address: location.hash} : null;
    }
}

const endSearch = () => typing = null;

// Only an address that is new, and so was typed or linked to, moves the page.
function arrive() {
    isLeaving = false;
    endSearch();
    follow();
    if (history.state)
        return;
    history.replaceState({depth: 0}, "");
    const state = readState();
    const section = state.get("at") ?? (FILTER_KEYS.some(key => state.has(key)) && "results");
    if (isSection(section))
        byId(section).scrollIntoView();
}
