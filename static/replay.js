// The controls of a report's replay, and its log. The address keeps the moment, and who is followed.
"use strict";

{
  const part = (name) => document.getElementById(`replay-${name}`);
  const root = document.getElementById("replay");
  // How many metres the map shows at first, at least and at most; and how long a skip is.
  const SPAN = { first: 48, least: 6, most: 1536 };
  const SKIP = 5000;

  const clock = (time) => {
    const seconds = Math.round(Math.abs(time) / 1000);
    return `${seconds === 0 ? "" : time < 0 ? "−" : "+"}${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };

  // Everything that players wrote goes in as text.
  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const named = (name) => element("b", element("bdi", name || "Something"));

  function describe({ kind, channel, speaker, actor, target, text, clip }) {
    const words = element("bdi", text);
    if (kind === "chat") return [element("small", channel), named(speaker), ": ", words];
    const [who, whom] = [named(actor.name), target && named(target.name)];
    const then = (link) => (whom ? [link, whom] : []);
    switch (kind) {
      case "joined": return [who, ` enters ${clip.zone_name}`];
      case "left": return [who, ` leaves ${clip.zone_name}`];
      case "ability": return [who, " uses ", words, ...then(" on ")];
      case "damage": return [who, " deals ", words, " damage", ...then(" to ")];
      case "death": return [who, " dies", ...then(", killed by ")];
      case "transfer": return [who, " ", words, ...then(" to ")];
      default: return [who, ` ${kind} `, words, ...then(" → ")];
    }
  }

  // The chat and the events, of which the last that has happened is kept in view.
  class Log {
    entries = [];
    #current;

    fill(entries) {
      this.entries = entries;
      this.#current = undefined;
      const rows = document.createDocumentFragment();
      for (const entry of entries) {
        const row = rows.appendChild(element("li", element("small", clock(entry.at)), ...describe(entry)));
        row.dataset.at = entry.at;
        row.style.setProperty("--mark", ReplayPainter.markOf(entry.kind));
      }
      part("log").replaceChildren(rows);
    }

    lastAt(time) {
      return ReplayModel.lastAt(this.entries, time, (entry) => entry.at);
    }

    show(time) {
      const [list, current] = [part("log"), this.lastAt(time)];
      if (current === this.#current) return;
      const rows = list.children;
      const [from, to] = this.#current === undefined ? [-1, rows.length - 1] : [this.#current, current].sort((a, b) => a - b);
      for (let i = from + 1; i <= to; i++) rows[i].classList.toggle("ahead", i > current);
      rows[this.#current]?.removeAttribute("aria-current");
      rows[current]?.setAttribute("aria-current", "true");
      list.scrollTop = (rows[current]?.offsetTop ?? 0) - list.clientHeight * 0.6;
      this.#current = current;
    }
  }

  class Player {
    #model;
    #painter;
    #log = new Log();
    #time;
    #span;
    // The animation frame that is asked for while playing, and the timer that updates the address.
    #frame;
    #remembering;

    constructor(model) {
      this.#model = model;
      this.#painter = new ReplayPainter(model, part("map"), () => this.#draw());
      const players = [...model.players.values()].sort((a, b) => model.parties.includes(b.key) - model.parties.includes(a.key) || a.name.localeCompare(b.name));
      part("follow").append(...players.map(({ key, name, role }) => new Option(`Follow ${name}${role ? ` (${role})` : ""}`, key)));
      Object.assign(part("time"), { min: model.start, max: model.end });

      const query = new URLSearchParams(location.search);
      const at = Number.parseFloat(query.get("t")) * 1000;
      const key = [query.get("follow"), ...model.parties, players[0].key].find((candidate) => model.players.has(candidate));
      const [minX, minZ, maxX, maxZ] = model.find(key, 0).actor.clip.map.bounds;
      this.#span = Math.max(Math.min(SPAN.first, Math.max(maxX - minX, maxZ - minZ)), SPAN.least);
      this.#time = this.#within(Number.isFinite(at) ? at : model.start);
      part("follow").value = key;
      this.#listen();
      this.#refill();
    }

    #listen() {
      const on = (name, type, handle) => part(name).addEventListener(type, handle);
      on("play", "click", () => this.#toggle());
      on("previous", "click", () => this.#jump(-1));
      on("next", "click", () => this.#jump(1));
      on("in", "click", () => this.#zoom(0.5));
      on("out", "click", () => this.#zoom(2));
      on("time", "input", ({ target }) => this.#seek(target.valueAsNumber));
      on("follow", "change", ({ target }) => this.#follow(target.value));
      on("events", "change", () => this.#refill());
      on("map", "click", ({ offsetX, offsetY }) => this.#follow(this.#painter.playerAt(offsetX, offsetY)));
      on("marks", "click", ({ offsetX, target }) => this.#seek(this.#model.start + ((this.#model.end - this.#model.start) * offsetX) / target.clientWidth));
      on("log", "click", ({ target }) => target.closest("li") && getSelection().isCollapsed && this.#seek(Number(target.closest("li").dataset.at)));
      document.addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
      new ResizeObserver(() => {
        this.#painter.paintMarks(part("marks"), this.#log.entries);
        this.#draw();
      }).observe(part("map"));
    }

    // Returns whether the key was the replay's. It leaves each control the keys that the control uses.
    #press({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
      const ours = root.contains(target) || target.matches("body, main");
      if (!ours || ctrlKey || metaKey || altKey || target.matches("select") || (key === " " && target.matches("button, [type=checkbox]"))) return false;
      const skip = shiftKey ? ReplayModel.SAMPLE : SKIP;
      const { parties } = this.#model;
      const actions = {
        " ": () => this.#toggle(),
        arrowleft: () => this.#seek(this.#time - skip),
        arrowright: () => this.#seek(this.#time + skip),
        p: () => this.#jump(-1),
        n: () => this.#jump(1),
        f: () => this.#follow(parties.find((other) => other !== part("follow").value)),
        "+": () => this.#zoom(0.5),
        "=": () => this.#zoom(0.5),
        "-": () => this.#zoom(2),
      };
      actions[key.toLowerCase()]?.();
      return key.toLowerCase() in actions;
    }

    #within(time) {
      return Math.min(Math.max(time, this.#model.start), this.#model.end);
    }

    #seek(time) {
      this.#time = this.#within(time);
      this.#draw();
      this.#remember();
    }

    #jump(direction) {
      const index = direction > 0 ? this.#log.lastAt(this.#time) + 1 : this.#log.lastAt(this.#time - (this.#frame ? 1000 : 1));
      this.#seek(this.#log.entries[index]?.at ?? direction * Infinity);
    }

    #zoom(factor) {
      this.#span = Math.min(Math.max(this.#span * factor, SPAN.least), SPAN.most);
      this.#draw();
    }

    #follow(key) {
      if (!key) return;
      part("follow").value = key;
      this.#refill();
      this.#remember();
    }

    #toggle() {
      if (this.#frame) {
        cancelAnimationFrame(this.#frame);
        this.#frame = undefined;
        this.#remember();
      } else {
        if (this.#time >= this.#model.end) this.#time = this.#model.start;
        this.#frame = requestAnimationFrame((now) => this.#advance(now, now));
      }
      part("play").textContent = this.#frame ? "Pause" : "Play";
    }

    #advance(before, now) {
      // A tab that was hidden goes on where it was.
      this.#time = this.#within(this.#time + Math.min(now - before, 250) * part("speed").value);
      this.#frame = requestAnimationFrame((next) => this.#advance(now, next));
      if (this.#time >= this.#model.end) this.#toggle();
      this.#draw();
    }

    // The log has all chat, and the events of the report's players and of whoever is followed.
    #refill() {
      const keys = part("events").checked ? [...this.#model.parties, part("follow").value] : [];
      this.#log.fill(this.#model.entries.filter((entry) => entry.kind === "chat" || entry.keys.some((key) => keys.includes(key))));
      this.#painter.paintMarks(part("marks"), this.#log.entries);
      this.#draw();
    }

    #draw() {
      const time = this.#time;
      const found = this.#model.find(part("follow").value, time);
      const { actor, pose } = found;
      this.#painter.paint(time, found, this.#span);
      this.#log.show(time);

      const values = this.#model.valuesAt(actor, time).map(({ name, value, limit }) => `${name} ${value}${limit ? ` of ${limit}` : ""}`);
      const place = `${actor.clip.zone_name}, x ${pose.x.toFixed(1)}, z ${pose.z.toFixed(1)}`;
      part("subject").replaceChildren(named(actor.name), pose.absent ? " is not in the recording at this moment" : ` · ${[place, ...values].join(" · ")}`);
      part("clock").textContent = clock(time);
      part("time").value = time;
      part("time").ariaValueText = `${Math.round(Math.abs(time) / 1000)} seconds ${time > 0 ? "after" : "before"} the report`;

      const address = new URL(location);
      address.searchParams.set("t", Math.round(time) / 1000);
      address.searchParams.set("follow", actor.key);
      part("link").value = address;
    }

    // Browsers refuse to change the address many times a second.
    #remember() {
      clearTimeout(this.#remembering);
      this.#remembering = setTimeout(() => history.replaceState(history.state, "", part("link").value), 250);
    }
  }

  (async () => {
    const response = await fetch(root.dataset.source);
    if (!response.ok || response.redirected) throw new Error(`the server answered with status ${response.status}`);
    const model = new ReplayModel(await response.json());
    if (model.players.size === 0) throw new Error("its clips have just expired");
    part("status").hidden = true;
    root.hidden = false;
    new Player(model);
  })().catch((error) => {
    root.hidden = true;
    Object.assign(part("status"), { hidden: false, textContent: `The replay cannot be shown: ${error.message}.` });
  });
}
