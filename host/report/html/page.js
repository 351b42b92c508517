// The list of results and the open test, which follow the address.
const ROWS_AT_FIRST = 50;
const FILTERS = {
    verdict: result => [result.standing === "unclaimed" ? `unclaimed ${result.verdict}` : result.verdict],
    device: result => [result.device],
    family: result => [result.family],
    status: result => result.statuses,
    evidence: result => result.evidence ? [result.evidence] : [],
    feature: result => result.feature ? [result.feature] : [],
    reason: result => result.reasons,
};
const FILTER_KEYS = ["q", ...Object.keys(FILTERS)];
const dialog = byId("detail");
let listed = null; // the filters that the list shows
let firstClicked = null; // of a double click

function fillFilter(key) {
    const statuses = ["new", "again", "known", "unclaimed", "crashed", "hung", "untested",
                      ...data.kinds.map(kind => kind.key)];
    const order = {verdict: VERDICTS, device: configs, status: statuses}[key] ?? [];
    const rank = value => order.includes(value) ? order.indexOf(value) : order.length;
    const values = [...new Set(results.flatMap(FILTERS[key]))].sort().sort((a, b) => rank(a) - rank(b));
    const label = value => key === "evidence" ? `${data.worths[value]} (${value})`
        : (key === "status" && data.kinds.find(kind => kind.key === value)?.word) || value;
    byId(key).append(new Option("any", ""), ...values.map(value => new Option(label(value), value)));
    byId(key).disabled = !values.length;
    byId(key).onchange = () => step({[key]: byId(key).value, at: ""});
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
                make("td", testLink(result, result.name), tags(result)), make("td.faint", result.device),
                make("td.faint", result.gist),
                make("td.number", !result.isAudit && grouped(result.instances)));
}

function showList(state) {
    const values = FILTER_KEYS.map(key => state.get(key) ?? "");
    if (JSON.stringify(values) === listed)
        return;
    listed = JSON.stringify(values);
    FILTER_KEYS.forEach((key, k) => showFilter(key, values[k]));
    const tests = Object.entries(FILTERS).filter(([key]) => state.get(key))
        .map(([key, valuesOf]) => result => valuesOf(result).includes(state.get(key)));
    const found = searched(results.filter(result => tests.every(test => test(result))), values[0]);

    const body = byId("rows").tBodies[0];
    body.replaceChildren();
    byId("more").replaceWith(having(paged(body, found, ROWS_AT_FIRST, rowView), {id: "more"}));
    byId("rows").hidden = !found.length;
    const ran = list => list.filter(result => result.hasRun).length;
    const absent = found.length - ran(found);
    byId("count").textContent = `${grouped(ran(found))} of ${counted(ran(results), "result")}`
        + (absent ? `, and ${grouped(absent)} not run` : "");
}

function showDetail(state) {
    if (!state.has("test")) {
        dialog.close();
        return;
    }
    const word = state.get("test");
    const candidates = resultsCalled(word);
    const tests = [...new Map(candidates.map(each => [each.hash, each])).values()];
    const result = candidates.find(each => each.device === state.get("on")) ?? candidates[0];
    const wasOpen = dialog.open;
    dialog.replaceChildren(...tests.length === 1 ? detailView(result, closeTest)
                                                 : choiceView(word, tests, closeTest));
    if (!wasOpen)
        dialog.showModal();
    dialog.scrollTop = 0;
    (wasOpen && dialog.querySelector("[aria-current]") || dialog.querySelector(".body")).focus({preventScroll: true});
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
    const wanted = stateOf(link.getAttribute("href").slice(1));
    if (wanted.has("test")) {
        openTest({test: wanted.get("test"), on: wanted.get("on")});
        return;
    }
    const at = wanted.get("at");
    step(at ? {at} : {...Object.fromEntries(FILTER_KEYS.map(key => [key, wanted.get(key)])), at: ""});
    goTo(byId(at ?? "results"));
}

// The first click of two may put something else under the pointer, which the second was not meant for.
function ignoreStrayClick(event) {
    if (event.detail <= 1) {
        firstClicked = event.type === "mousedown" ? event.target : firstClicked;
    } else if (event.target !== firstClicked) {
        event.preventDefault();
        event.stopPropagation();
    }
}

function onKey(event) {
    if (dialog.open || event.ctrlKey || event.metaKey || event.altKey)
        return;
    const stops = [byId("q"), ...byId("rows").querySelectorAll("a"), byId("more")];
    const at = stops.indexOf(event.target);
    const move = {ArrowDown: 1, ArrowUp: -1, Enter: at === 0 ? 1 : 0}[event.key];
    if (event.key === "/" && at !== 0) {
        goTo(byId("results"));
        byId("q").focus();
        byId("q").select();
    } else if (move && at >= 0) {
        stops[at + move]?.focus();
    } else {
        return;
    }
    event.preventDefault();
}

Object.keys(FILTERS).forEach(fillFilter);
document.querySelectorAll(".command").forEach(addCopyButton);
byId("q").oninput = () => search(byId("q").value);
byId("q").onblur = endSearch;
// To type over all of a search starts the next.
byId("q").onbeforeinput = ({target}) => {
    if (target.selectionEnd - target.selectionStart === target.value.length)
        endSearch();
};
byId("clear").onclick = () => step(Object.fromEntries(FILTER_KEYS.map(key => [key, ""])));
// The test stays open until the address has changed, so that nothing can come between.
dialog.oncancel = event => {
    event.preventDefault();
    closeTest();
};
dialog.onclose = () => dialog.open || closeTest();
dialog.onmousedown = event => event.target === dialog && event.offsetX < 0 && closeTest();
document.addEventListener("mousedown", ignoreStrayClick, {capture: true});
document.addEventListener("click", ignoreStrayClick, {capture: true});
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
addEventListener("popstate", arrive);
if (data.configs.every(config => config.isAudit))
    document.querySelectorAll("[data-audit]").forEach(label => label.textContent = label.dataset.audit);
byId("list").hidden = false;
showChanges();
arrive();
