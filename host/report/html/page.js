// The list of results. The URL's fragment holds the filters and the open test, and the page follows it.
const ROWS_AT_FIRST = 50;
const FILTERS = {
    verdict: result => [result.verdict],
    evidence: result => result.evidence ? [result.evidence] : [],
    device: result => [result.device],
    family: result => [result.family],
    status: result => result.statuses,
};
const FILTER_KEYS = ["q", ...Object.keys(FILTERS)];
const dialog = byId("detail");
let listed = null; // the filters that the list shows

const readState = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

// An empty value removes its key.
function changeState(values, isNewEntry) {
    const state = readState();
    for (const [key, value] of Object.entries(values))
        value ? state.set(key, value) : state.delete(key);
    history[isNewEntry ? "pushState" : "replaceState"](null, "", `#${state}`);
    follow();
}

function fillFilter(key) {
    const statuses = ["new", "again", "known", "unclaimed", ...data.kinds.map(kind => kind.key)];
    const order = {verdict: VERDICTS, device: configs, status: statuses};
    const values = [...new Set(results.flatMap(FILTERS[key]))].sort();
    values.sort((a, b) => order[key] ? order[key].indexOf(a) - order[key].indexOf(b) : 0);
    const label = value => (key === "status" && data.kinds.find(kind => kind.key === value)?.word) || value;
    byId(key).append(new Option("any", ""), ...values.map(value => new Option(label(value), value)));
    byId(key).disabled = !values.length;
    byId(key).onchange = () => changeState({[key]: byId(key).value}, true);
}

// A link may name a value that no result has. The control must still show why the list is empty.
function showFilter(key, value) {
    const control = byId(key);
    if (control.options && ![...control.options].some(option => option.value === value)) {
        control.append(new Option(value, value));
        control.disabled = false;
    }
    if (control.value !== value)
        control.value = value;
    control.classList.toggle("set", value !== "");
}

function rowView(result) {
    return make("tr", make("td", verdictMark(result.verdict)),
                make("td", testLink(result, result.name), standingTag(result)), make("td.faint", result.device),
                make("td.faint", result.gist), make("td.number", grouped(result.instances)));
}

function showList(state) {
    const values = FILTER_KEYS.map(key => state.get(key) ?? "");
    if (JSON.stringify(values) === listed)
        return;
    listed = JSON.stringify(values);
    FILTER_KEYS.forEach((key, k) => showFilter(key, values[k]));
    const tests = [
        ...Object.entries(FILTERS).map(([key, valuesOf]) => [state.get(key), valuesOf]).filter(([value]) => value)
            .map(([value, valuesOf]) => result => valuesOf(result).includes(value)),
        ...(values[0].toLowerCase().match(/\S+/g) ?? []).map(matcher),
    ];
    let found = results.filter(result => tests.every(test => test(result)));
    const name = values[0].trim().toLowerCase();
    const isNamed = result => result.name.toLowerCase() === name;
    if (name)
        found = [...found.filter(isNamed), ...found.filter(result => !isNamed(result))];

    const body = byId("rows").tBodies[0];
    body.replaceChildren();
    byId("more").replaceWith(having(paged(body, found, ROWS_AT_FIRST, rowView), {id: "more"}));
    byId("rows").hidden = !found.length;
    byId("count").textContent = `${grouped(found.length)} of ${counted(results.length, "result")}`;
}

const closeDetail = () => changeState({test: "", on: ""}, false);

function showDetail(state) {
    const candidates = state.has("test") ? results.filter(each => each.hash === state.get("test")) : [];
    const result = candidates.find(each => each.device === state.get("on")) ?? candidates[0];
    if (!result) {
        dialog.close();
        return;
    }
    const wasOpen = dialog.open;
    dialog.replaceChildren(...detailView(result, closeDetail));
    if (!wasOpen)
        dialog.showModal();
    dialog.querySelector(wasOpen ? "[aria-current]" : ".body").focus();
}

function follow() {
    const state = readState();
    showList(state);
    showDetail(state);
}

function goTo(section) {
    section.scrollIntoView();
    having(section, {tabIndex: -1}).focus({preventScroll: true});
}

// A link to a test or a section keeps the filters. Any other replaces them.
function onClick(event) {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey)
        return;
    event.preventDefault();
    const fragment = link.getAttribute("href").slice(1);
    const wanted = new URLSearchParams(fragment);
    if (wanted.has("test")) {
        changeState(Object.fromEntries(wanted), !dialog.open);
    } else if (fragment.includes("=")) {
        changeState(Object.fromEntries(FILTER_KEYS.map(key => [key, wanted.get(key)])), true);
        goTo(byId("results"));
    } else {
        goTo(byId(fragment));
    }
}

function onKey(event) {
    if (dialog.open || event.ctrlKey || event.metaKey || event.altKey)
        return;
    const stops = [byId("q"), ...byId("rows").querySelectorAll("a"), byId("more")];
    const at = stops.indexOf(event.target);
    const step = {ArrowDown: 1, ArrowUp: -1, Enter: at === 0 ? 1 : 0}[event.key];
    if (event.key === "/" && at !== 0) {
        goTo(byId("results"));
        byId("q").focus();
        byId("q").select();
    } else if (step && at >= 0) {
        stops[at + step]?.focus();
    } else {
        return;
    }
    event.preventDefault();
}

function followLink() {
    follow();
    if (FILTER_KEYS.some(key => readState().has(key)))
        byId("results").scrollIntoView();
}

Object.keys(FILTERS).forEach(fillFilter);
document.querySelectorAll(".command").forEach(addCopyButton);
byId("q").oninput = () => changeState({q: byId("q").value}, false);
byId("clear").onclick = () => changeState(Object.fromEntries(FILTER_KEYS.map(key => [key, ""])), true);
dialog.onclose = () => dialog.open || !readState().has("test") || closeDetail();
dialog.onmousedown = event => event.target === dialog && closeDetail();
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
byId("list").hidden = false;
showChanges();
followLink();
