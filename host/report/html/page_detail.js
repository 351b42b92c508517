// All that is known of one result.
const part = (heading, ...content) => make("section", make("h3", heading), content);
const facts = pairs => make("dl.facts", pairs.map(([name, value]) => value && [make("dt", name), make("dd", value)]));

function evidencePart(result) {
    const control = !result.control ? "this test has no weakened copy to try"
        : !result.controlLaunches ? `the test ${result.control}; it was never launched`
        : `the test ${result.control}; it went wrong in ${grouped(result.sightings)} of `
            + counted(result.controlLaunches, "launch", "es");
    return part(result.isAudit ? "Facts" : "Evidence", facts([
        ["Instances", result.hasRun && !result.isAudit && [grouped(result.instances),
                                        result.launches && ` in ${counted(result.launches, "launch", "es")}`,
                                        result.runs > 1 && `, over ${result.runs} runs`]],
        ["Pass rests on", data.worths[result.evidence]],
        ["Weakened copy", result.launches && control],
        ["Sensitivity", result.rarestFault],
        ["Ran at once", result.rendezvous && `the work-groups met up to ${counted(result.rendezvous, "time")} a launch`],
        ["Stopped", result.gaveUp && `${counted(result.gaveUp, "more instance")}, when a thread spun for too long`],
        ["Compute units", result.isMultiplexed && "too few to run all of the test's work-groups at once"],
        ["Forbids", result.hasRun && !result.forbids && "nothing that its condition asks about"],
        ["Unfinished", result.hasRun && !result.isFinished && "the run ended during this test"],
        ["Not claimed", result.standing === "unclaimed" && "tried with features that the device does not claim"],
        ["Baseline", result.oldVerdict && verdictMark(result.oldVerdict)],
        ["Expectation", result.link && foreignLink(result.link)],
        ["Family", result.family],
        ["Hash", make("code", result.hash)],
    ]));
}

// As an image, the picture can run no script and load nothing. It shrinks to fit, and can then be enlarged.
function picture(story) {
    const image = having(make("img"), {
        src: `data:image/svg+xml,${encodeURIComponent(text(story.picture))}`,
        alt: "The threads' accesses, with arrows for the steps that the text lists",
    });
    const frame = having(make("div.scrolls", image), {tabIndex: 0});
    const zoom = button("button", "Full size",
                        () => zoom.textContent = frame.classList.toggle("full") ? "Fit" : "Full size");
    image.onload = () => zoom.hidden = image.width >= image.naturalWidth;
    return make("div.picture", zoom, frame);
}

function storyView(story, index) {
    const paragraphs = numbers => numbers.map(number => make("p", string(number)));
    const content = story.error ? [make("p", "There is no explanation:"), make("pre", string(story.error))] : [
        make("p", "The model says: ", make("b", string(story.headline))),
        story.scenes.map(scene => [make("h4", string(scene.title)),
                                   make("ol", scene.steps.map(step => make("li", string(step)))),
                                   paragraphs(scene.ending)]),
        paragraphs(story.notes),
        story.picture && picture(story),
        story.terms.length && make("details", make("summary", "Words used"),
                                   facts(story.terms.map(term => term.map(string)))),
    ];
    return having(make("details.story", make("summary", make("code.state", string(story.state))), content),
                  {open: index === 0});
}

function explanationPart(result) {
    const stories = (result.stories || []).map(place => data.stories[place]);
    const left = result.outcomes.filter(({kind, count}) => kind === "forbidden" && count).length - stories.length;
    return part("Why the model forbids it", stories.map(storyView), left > 0 && make(
        "p.faint", `This page leaves ${counted(left, "forbidden outcome")} unexplained. `,
        make("code", "litmus explain TEST --outcome STATE"), " explains any."));
}

function commandsPart(result) {
    const command = words => addCopyButton(make("div.command", make("code", words)));
    return result.rerun && part("Commands", facts([["Rerun", command(result.rerun)],
                                   ["Reproducer", result.repro && command(result.repro)]]));
}

function sourcePart(heading, source, changed = []) {
    const lines = source.replace(/\n$/, "").split("\n");
    const lineView = (line, index) => make(changed.includes(index + 1) ? "span.changed" : "span", `${line}\n`);
    return part(heading, make("pre.source", lines.map(lineView)));
}

function breakageParts(result) {
    const changed = side => (result.changedLines || []).map(lines => lines[side]);
    const stories = (result.stories || []).map(place => data.stories[place]);
    return [make("div.sides", result.source && sourcePart("Source", result.source, changed(0)),
                 result.lifted && sourcePart("The compiled code, as a test", result.lifted, changed(1))),
            stories.length && part("What the compiled code allows", stories.map(storyView))];
}

function deviceTabs(result) {
    const tabs = resultsOf(result.hash).map(other => having(
        testLink(other, verdictMark(other.verdict), " ", other.device),
        {className: "tab", ariaCurrent: other === result ? "true" : null}));
    return having(make("nav", tabs), {ariaLabel: "This test on each device"});
}

function dialogView(title, close, header, body) {
    const heading = having(make("h2", title), {id: "detail-name"});
    return [make("header", make("div", heading, button("button.close", ["Close ", make("kbd", "Esc")], close)), header),
            having(make("div.body", body), {tabIndex: 0})];
}

function detailView(result, close) {
    const own = changes.filter(change => change.hash === result.hash && change.device === result.device);
    const before = result.oldOutcomes;
    const outcomes = histogram(["Baseline", before], [before ? "Now" : "Count", result.outcomes]);
    return dialogView([result.name, tags(result)], close, [make("p.faint", result.description), deviceTabs(result)], [
        make("p.gist", verdictMark(result.verdict), " ", result.gist),
        ["inconclusive", "unread", "kept"].includes(result.verdict)
            && make("p.faint", byId(result.verdict).textContent),
        own.map(change => make("p", make("b", `${change.kind.word}${change.detail ? ": " : ""}`), change.detail)),
        result.verdict === "fail" && explanationPart(result),
        result.verdict === "broken" && breakageParts(result),
        result.errors && part("Errors", make("pre", result.errors)),
        make("div.pair", outcomes && part("Outcomes", outcomes), evidencePart(result)),
        commandsPart(result),
        result.log && part(`The ${result.isAudit ? "compiler" : "driver"}'s log`, make("pre", result.log)),
        result.source && result.verdict !== "broken" && sourcePart("Source", result.source),
    ]);
}

// For an address that names no test, or several.
function choiceView(word, tests, close) {
    const list = make("ul");
    const entry = test => make("li", testLink({hash: test.hash, device: ""}, test.name), " ",
                               make("code.faint", test.hash.slice(0, 12)));
    const which = tests.length ? `${grouped(tests.length)} tests have` : "No test in this report has";
    return dialogView(tests.length ? "Which test?" : "No such test", close, null, [
        make("p.gist", `${which} “${word}” as a name, or as the start of a hash.`),
        list, paged(list, tests, 20, entry),
    ]);
}
