// The explorer: the address decides the view, so Back, reload and links from elsewhere all work.
class Explorer {
  constructor(data) {
    this.data = data;
    this.views = new Views(data);
    this.map = new GeneMap(byId("map"), (hash) => this.visit(hash));
    this.attachControls();
    addEventListener("hashchange", () => this.follow());
    this.follow();
    if (isView(location.hash)) byId("explorer").scrollIntoView();
  }

  // A link to a section of the page keeps the view, and remembers it for Back.
  follow() {
    const hash = isView(location.hash) ? location.hash : history.state?.view ?? this.hash ?? ALL_ADDRESS;
    if (!isView(location.hash)) history.replaceState({ view: hash }, "");
    this.isTyping = false;
    byId("search").value = new URLSearchParams(hash.slice(1)).get("search") ?? "";
    if (hash !== this.hash) this.show(hash);
  }

  visit(hash) {
    if (hash !== this.hash) location.hash = hash;
    else this.show(hash); // back to the view's own frame
  }

  // All the keys of one search make one step of the history.
  type() {
    const text = byId("search").value.trim();
    const hash = text ? address({ search: text }) : ALL_ADDRESS;
    history[this.isTyping ? "replaceState" : "pushState"](null, "", hash);
    this.isTyping = true;
    this.show(hash);
  }

  show(hash) {
    const panel = byId("panel");
    const hadFocus = panel.contains(document.activeElement);
    this.hash = hash;
    this.view = this.views.at(hash);
    panel.replaceChildren(element("div", {}, this.view.parts.flat(Infinity).filter(Boolean)));
    panel.scrollTop = 0;
    if (hadFocus) panel.focus({ preventScroll: true }); // the link that had it is gone
    showLegend(legendEntries(this.data, this.view.scene));
    this.map.show(this.view.scene);
  }

  attachControls() {
    const { map } = this;
    const zoom = (factor) => () => {
      map.camera.zoom(factor);
      map.redraw();
    };
    byId("zoom-in").addEventListener("click", zoom(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", zoom(1 / ZOOM_STEP));
    byId("home").addEventListener("click", () => this.visit(ALL_ADDRESS));
    byId("save-map").addEventListener("click", () => {
      const title = byId("panel").querySelector("h3")?.textContent;
      const entries = [...(title ? [{ label: title + ":" }] : []), ...legendEntries(this.data, map.scene)];
      saveMapPicture(map, entries, `${this.view.name}.png`);
    });
    byId("search").addEventListener("input", () => this.type());
    byId("search").addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.isTyping = false;
    });
    byId("panel").addEventListener("keydown", (event) => {
      if (event.key === "Escape") byId("search").focus();
    });
  }
}

const isView = (hash) => hash.includes("=");

pageData().then((data) => {
  window.geneExplorer = new Explorer(prepareNetwork(data));
  document.body.dataset.ready = "true";
});
