// Small pieces of the page. Strings only ever become text nodes and attribute values.
const byId = id => document.getElementById(id);
const grouped = new Intl.NumberFormat("en-US").format;
const counted = (count, noun, ending = "s") => `${grouped(count)} ${noun}${count === 1 ? "" : ending}`;

// `shape` is "tag.class.class". Children that are false, null or empty are left out.
function make(shape, ...children) {
    const [name, ...classes] = shape.split(".");
    const element = document.createElement(name);
    element.classList.add(...classes);
    for (const child of children.flat(Infinity))
        if (child)
            element.append(child);
    return element;
}

const having = Object.assign;
const button = (shape, label, onclick) => having(make(shape, label), {type: "button", onclick});
const verdictMark = verdict => make(`span.verdict.${verdict === "not run" ? "absent" : verdict}`, verdict);
const tag = (key, word) => [" ", make(`span.tag.${key}`, word)];
const changeTag = kind => TAGGED_KINDS.includes(kind.key) && tag(kind.key, kind.word);
const tags = result => [result.standing && tag(result.standing, result.standing), result.kinds.map(changeTag)];

function testLink({hash, device}, ...content) {
    return having(make("a.name", content), {href: `#${new URLSearchParams({test: hash, on: device})}`});
}

function foreignLink(words) {
    return /^https?:\/\/\S+$/i.test(words) ? having(make("a", words), {href: words, rel: "noreferrer"}) : words;
}

// The clipboard is closed to a page that is served over plain http, and there the command is only selected.
function addCopyButton(command) {
    const code = command.querySelector("code");
    const copy = button("button", "Copy", async () => {
        getSelection().selectAllChildren(code);
        copy.textContent = await navigator.clipboard?.writeText(code.textContent).then(() => "Copied", () => null)
            ?? "Selected";
    });
    copy.onblur = () => copy.textContent = "Copy";
    command.append(copy);
    return command;
}

// Puts the first items into the container, and returns a button that adds the next.
function paged(container, items, first, render) {
    let shown = 0;
    const show = count => {
        const added = items.slice(shown, shown + count).map(render);
        container.append(...added);
        shown += added.length;
        more.textContent = `Show more (${grouped(items.length - shown)} left)`;
        more.hidden = shown === items.length;
        return added;
    };
    const more = button("button.more", "", () => {
        const [next] = show(Math.max(shown, 20));
        (next.querySelector("a") ?? having(next, {tabIndex: -1})).focus();
    });
    show(first);
    return more;
}

// The scale is logarithmic in the share, so that one in a million shows and runs of unlike length can be compared.
function countCells(count, total, decades) {
    const bar = make("i");
    bar.style.width = count ? `${100 + 96 * Math.log10(count / total) / decades}%` : "0";
    const share = count ? `${(100 * count / total).toPrecision(2)}% of the instances` : "not seen";
    return [make(count ? "td.number" : "td.number.faint", grouped(count)),
            having(make("td.share", bar), {title: share})];
}

// `sides` are pairs of a heading and outcomes. Those that are null are left out.
function histogram(...sides) {
    const KINDS = ["forbidden", "disputed", "weak"];
    const columns = sides.filter(([, outcomes]) => outcomes).map(([heading, outcomes]) => ({
        heading,
        counts: new Map(outcomes.map(outcome => [outcome.state, outcome.count])),
        total: outcomes.reduce((sum, outcome) => sum + outcome.count, 0),
    }));
    const kinds = new Map(sides.flatMap(([, outcomes]) => outcomes ?? []).map(({state, kind}) => [state, kind]));
    if (!kinds.size)
        return null;
    const rank = state => (KINDS.indexOf(kinds.get(state)) + 1) || KINDS.length + 1;
    const states = [...kinds.keys()].sort().sort((a, b) => rank(a) - rank(b));
    const decades = Math.log10(Math.max(10, ...columns.map(column => column.total)));
    const body = make("tbody");
    const more = paged(body, states, 16, state => make(
        `tr.${KINDS[rank(state) - 1] ?? "usual"}`, make("td", make("code", state)), make("td.kind", kinds.get(state)),
        columns.map(({counts, total}) => countCells(counts.get(state) ?? 0, total, decades))));
    const head = make("tr", make("th", "Outcome"), make("th", "Class"),
                      columns.map(({heading}) => [make("th.number", heading), make("th.share", "log scale")]));
    const foot = make("tr", make("td", "Instances"), make("td"),
                      columns.map(({total}) => [make("td.number", grouped(total)), make("td.share")]));
    return make("div.scrolls", make("table.histogram", make("thead", head), body, make("tfoot", foot)), more);
}
