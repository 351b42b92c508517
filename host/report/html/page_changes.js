// The changes against the baseline. A kind is drawn when it is first opened.
function changeView(change) {
    const isListed = results.some(result => result.hash === change.hash && result.device === change.device);
    return make("article.change",
        make("div", make("div", isListed ? testLink(change, change.name) : make("span.name", change.name),
                         changeTag(change.kind)),
             make("div.faint", change.device), make("p", change.detail)),
        histogram(["Baseline", outcomesOf(change.before)], ["Now", outcomesOf(change.after)]));
}

function kindView(kind, own) {
    const summary = make("summary", make("b", kind.heading), " ", make("span.faint", grouped(own.length)));
    const view = make("details.kind", summary);
    view.dataset.kind = kind.key;
    view.addEventListener("toggle", () => {
        const list = make("div");
        view.append(list, paged(list, own, own[0].before || own[0].after ? 3 : 10, changeView));
    }, {once: true});
    return view;
}

function showChanges() {
    const views = data.kinds.map(kind => [kind, changes.filter(change => change.kind === kind)])
        .filter(([, own]) => own.length)
        .map(([kind, own]) => kindView(kind, own));
    if (views.length) {
        views[0].open = true;
        byId("changes").append(make("div.card", views));
    }
}
