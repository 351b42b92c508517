// All that is known of one result.
const part = (heading, ...content) => make("section", make("h3", heading), content);
const facts = pairs => make("dl.facts", pairs.map(([name, value]) => value && [make("dt", name), make("dd", value)]));

function evidencePart(result) {
    const fired = `fired in ${grouped(result.sightings)} of ${counted(result.controlLaunches, "launch", "es")}`;
    return part("Evidence", facts([
        ["Instances", [grouped(result.instances), result.launches && ` in ${counted(result.launches, "launch", "es")}`,
                       result.runs > 1 && `, over ${result.runs} runs`]],
        ["Passed by", result.evidence],
        ["Control", result.launches && (result.control ? `a ${result.control} copy, which ${fired}` : "it has no control")],
        ["Rarest fault", result.rarestFault],
        ["Rendezvous", result.rendezvous && `up to ${grouped(result.rendezvous)} in one launch`],
        ["Gave up", result.gaveUp && `${counted(result.gaveUp, "more instance")}, in a wait`],
        ["Multiplexed", result.isMultiplexed && "work-groups shared compute units, so not all overlapped at once"],
        ["Forbids", !result.forbids && "nothing that its condition asks about"],
        ["Unfinished", !result.isFinished && "the run ended during this test"],
        ["Unclaimed", result.standing === "unclaimed" && "tried with features that the device does not claim"],
        ["Baseline", result.oldVerdict && verdictMark(result.oldVerdict)],
        ["Expectation", result.link && foreignLink(result.link)],
        ["Family", result.family],
        ["Hash", make("code", result.hash)],
    ]));
}

// As an image, the picture can run no script and load nothing.
function picture(story) {
    const image = having(make("img"), {
        src: `data:image/svg+xml,${encodeURIComponent(text(story.picture))}`,
        alt: "The threads' accesses, with arrows for the steps that the text lists",
    });
    return having(make("div.picture.scrolls", image), {tabIndex: 0});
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
    return part("Commands", facts([["Rerun", command(result.rerun)],
                                   ["Reproducer", result.repro && command(result.repro)]]));
}

function sourcePart(source) {
    const lines = source.replace(/\n$/, "").split("\n");
    return part("Source", make("pre.source", lines.map(line => make("span", `${line}\n`))));
}

function deviceTabs(result) {
    const tabs = resultsOf(result.hash).map(other => having(
        testLink(other, verdictMark(other.verdict), " ", other.device),
        {className: "tab", ariaCurrent: other === result ? "true" : null}));
    return having(make("nav", tabs), {ariaLabel: "This test on each device"});
}

function detailView(result, close) {
    const own = changes.filter(change => change.hash === result.hash && change.device === result.device);
    const before = result.oldOutcomes;
    const outcomes = histogram(["Baseline", before], [before ? "Now" : "Count", result.outcomes]);
    const title = having(make("h2", result.name, standingTag(result)), {id: "detail-name"});
    return [
        make("header", make("div", title, button("button.close", ["Close ", make("kbd", "Esc")], close)),
             make("p.faint", result.description), deviceTabs(result)),
        having(make("div.body",
            make("p.gist", verdictMark(result.verdict), " ", result.gist),
            own.map(change => make("p", make("b", `${change.kind.word}${change.detail ? ": " : ""}`), change.detail)),
            make("div.pair", outcomes && part("Outcomes", outcomes), evidencePart(result)),
            commandsPart(result),
            result.errors && part("Errors", make("pre", result.errors)),
            result.log && part("The driver's log", make("pre", result.log)),
            result.source && sourcePart(result.source),
            result.verdict === "fail" && explanationPart(result)), {tabIndex: 0}),
    ];
}
