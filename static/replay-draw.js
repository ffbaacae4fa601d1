// Draws a replay's map and its timeline. Both look the same in light and dark.
"use strict";

class ReplayPainter {
  static ROLES = { reported: "#ff5c4d", reporter: "#4db2ff" };
  static MARKS = { chat: "#2f8fe0", death: "#e0352b", damage: "#f08a24", ability: "#a565f0", transfer: "#c9a400" };
  static INK = "#10201f";
  // How long an event, a chat line and a player's trail stay on the map.
  static FLASH = 900;
  static SPEECH = 5000;
  static TRAIL = 8000;

  static markOf = (kind) => (Object.hasOwn(ReplayPainter.MARKS, kind) ? ReplayPainter.MARKS[kind] : "#7d8f8c");

  // Returns a canvas's context, cleared, in CSS pixels.
  static #prepare(canvas) {
    const { clientWidth: width, clientHeight: height } = canvas;
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    return { pen, width, height };
  }

  // Returns the middle of a view along one axis: it stops at the map's edge, unless the actor nears its own.
  static #middle(at, least, most, view) {
    const clamp = (value, low, high) => (low > high ? (low + high) / 2 : Math.min(Math.max(value, low), high));
    return clamp(clamp(at, least + view / 2, most - view / 2), at - 0.3 * view, at + 0.3 * view);
  }

  #model;
  #canvas;
  #pictures = new Map();
  #spots = [];

  constructor(model, canvas, onPicture) {
    this.#model = model;
    this.#canvas = canvas;
    for (const { id } of model.clips.flatMap((clip) => clip.pictures)) {
      if (!this.#pictures.has(id)) this.#pictures.set(id, Object.assign(new Image(), { src: `/map-pictures/${id}`, onload: onPicture }));
    }
  }

  // Returns the key of the player nearest to a point of the canvas, if one is within a finger's reach.
  playerAt(x, y) {
    const away = (spot) => Math.hypot(spot.x - x, spot.y - y);
    return this.#spots.filter((spot) => spot.actor.kind === "player" && away(spot) < 24).sort((a, b) => away(a) - away(b))[0]?.actor.key;
  }

  // Draws the scene around an actor's pose, with span metres across the shorter side.
  paint(time, { actor: followed, pose: centre }, span) {
    const model = this.#model;
    const { clip } = followed;
    const { pen, width, height } = ReplayPainter.#prepare(this.#canvas);
    const scale = Math.min(width, height) / span;
    const [minX, minZ, maxX, maxZ] = clip.map.bounds;
    const middle = { x: ReplayPainter.#middle(centre.x, minX, maxX, width / scale), z: ReplayPainter.#middle(centre.z, minZ, maxZ, height / scale) };
    const place = ({ x, z }) => ({ x: width / 2 + (x - middle.x) * scale, y: height / 2 + (z - middle.z) * scale });
    const storey = model.floorOf(followed, centre);
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", lineJoin: "round", lineCap: "round" });

    const picture = this.#pictures.get((clip.pictures.find((p) => p.storey === storey) ?? clip.pictures[0])?.id);
    if (picture?.naturalWidth) {
      const corner = place({ x: minX, z: minZ });
      pen.drawImage(picture, corner.x, corner.y, (maxX - minX) * scale, (maxZ - minZ) * scale);
    }

    const spots = new Map();
    for (const actor of clip.actors) {
      const pose = model.poseAt(actor, time);
      if (!pose || pose.absent) continue;
      const role = model.players.get(actor.key)?.role;
      const faint = pose.state & ReplayModel.HIDDEN || (storey >= 0 && model.floorOf(actor, pose) !== storey);
      const rank = actor === followed ? 3 : role ? 2 : actor.kind === "player" ? 1 : 0;
      spots.set(actor.key, { actor, pose, rank, faint, colour: ReplayPainter.ROLES[role], ...place(pose) });
    }
    this.#spots = [...spots.values()].filter(({ x, y }) => x > -20 && y > -20 && x < width + 20 && y < height + 20).sort((a, b) => a.rank - b.rank);

    for (const spot of this.#spots) if (spot.rank >= 2) this.#trail(pen, spot, time, place);
    for (const event of model.recent(time, ReplayPainter.FLASH)) if (event.clip === clip) this.#flash(pen, event, spots, time);
    for (const spot of this.#spots) this.#body(pen, spot, time);

    // The most important label takes its place first, and one that would cover another is left out.
    const taken = [];
    const speech = new Map(model.recent(time, ReplayPainter.SPEECH).filter((entry) => entry.kind === "chat").map((line) => [line.character_id, line]));
    for (const spot of this.#spots.toReversed()) this.#name(pen, spot, taken);
    for (const spot of this.#spots.toReversed()) if (speech.has(spot.actor.key)) this.#bubble(pen, spot, speech.get(spot.actor.key), width, taken);
    this.#ruler(pen, scale, height);
  }

  #trail(pen, { actor, pose, colour, x, y }, time, place) {
    pen.beginPath();
    pen.moveTo(x, y);
    for (let i = pose.index, last = pose; i >= 0; i--) {
      const [at, cx, , cz, , state] = actor.poses[i];
      const point = { x: cx / 100, z: cz / 100 };
      if (actor.clip.at + at < time - ReplayPainter.TRAIL || state & ReplayModel.ABSENT || Math.hypot(point.x - last.x, point.z - last.z) > ReplayModel.LEAP) break;
      pen.lineTo(place(point).x, place(point).y);
      last = point;
    }
    Object.assign(pen, { globalAlpha: 0.6, strokeStyle: colour ?? "#fff", lineWidth: 2 }).stroke();
  }

  #flash(pen, event, spots, time) {
    const from = spots.get(event.actor.key);
    const to = spots.get(event.target?.key);
    if (!from) return;
    const age = (time - event.at) / ReplayPainter.FLASH;
    pen.beginPath();
    pen.arc(from.x, from.y, 11 + 10 * age, 0, 2 * Math.PI);
    if (to) {
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
    }
    Object.assign(pen, { globalAlpha: 1 - age * age, strokeStyle: ReplayPainter.markOf(event.kind), lineWidth: 3 }).stroke();
  }

  #body(pen, { actor, pose, rank, faint, colour, x, y }, time) {
    const size = actor.kind === "projectile" || !actor.name ? 3 : rank > 0 ? 7 : 5;
    pen.beginPath();
    if (actor.kind === "player") {
      // A drop that points where the player faces. With a yaw of 0 that is toward -Z, which is up.
      const facing = -Math.PI / 2 - pose.yaw;
      pen.arc(x, y, size, facing + 0.9, facing - 0.9);
      pen.lineTo(x + 1.8 * size * Math.cos(facing), y + 1.8 * size * Math.sin(facing));
      pen.closePath();
    } else {
      pen.roundRect(x - size, y - size, 2 * size, 2 * size, 3);
    }
    Object.assign(pen, { globalAlpha: faint ? 0.4 : 1, fillStyle: colour ?? (rank > 0 ? "#fff" : "#ffd98a"), strokeStyle: ReplayPainter.INK, lineWidth: 1.5 });
    pen.fill();
    pen.stroke();

    const bars = this.#model.valuesAt(actor, time).filter(({ limit }) => limit > 0);
    bars.sort((a, b) => (b.name === "health") - (a.name === "health")).slice(0, 2).forEach(({ name, value, limit }, row) => {
      const top = y + size + 6 + 5 * row;
      Object.assign(pen, { fillStyle: ReplayPainter.INK }).fillRect(x - 15, top, 30, 5);
      Object.assign(pen, { fillStyle: name === "health" ? "#5fe07a" : "#6fb5ff" }).fillRect(x - 14, top + 1, 28 * Math.min(Math.max(value / limit, 0), 1), 3);
    });
  }

  static #overlaps = (a, b) => a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

  #name(pen, { actor, pose, rank, faint, x, y }, taken) {
    const label = actor.name + (pose.state & ReplayModel.HIDDEN ? " (hidden)" : "");
    const { width } = pen.measureText(label);
    // The two parties often stand together, so one of them is named underneath.
    const box = (rank >= 2 ? [y - 27, y + 23] : [y - 27])
      .map((top) => ({ left: x - width / 2, top, width, height: 14 }))
      .find((candidate) => !taken.some((other) => ReplayPainter.#overlaps(candidate, other)));
    if (!box || !label || actor.kind === "projectile") return;
    taken.push(box);
    Object.assign(pen, { globalAlpha: faint ? 0.6 : 1, fillStyle: rank > 0 ? "#fff" : "#ffd98a", strokeStyle: ReplayPainter.INK, lineWidth: 3 });
    pen.strokeText(label, x, box.top + 11);
    pen.fillText(label, x, box.top + 11);
  }

  #bubble(pen, { x, y, colour }, line, canvasWidth, taken) {
    const letters = [...line.text];
    const words = (line.private ? `(${line.channel}) ` : "") + letters.slice(0, 36).join("") + (letters.length > 36 ? "…" : "");
    const width = Math.min(pen.measureText(words).width + 14, canvasWidth);
    const box = [52, 76, 100]
      .map((rise) => ({ left: Math.min(Math.max(x - width / 2, 0), canvasWidth - width), top: y - rise, width, height: 22 }))
      .find((candidate) => !taken.some((other) => ReplayPainter.#overlaps(candidate, other)));
    if (!box) return;
    taken.push(box);
    pen.beginPath();
    pen.roundRect(box.left, box.top, width, box.height, 7);
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#fff", strokeStyle: colour ?? ReplayPainter.INK, lineWidth: 2 }).fill();
    pen.stroke();
    Object.assign(pen, { fillStyle: ReplayPainter.INK }).fillText(words, box.left + width / 2, box.top + 15, width - 14);
  }

  #ruler(pen, scale, height) {
    const metres = [1, 2, 5, 10, 20, 50, 100, 200, 500].findLast((length) => length * scale <= 120) ?? 1;
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#fff", strokeStyle: ReplayPainter.INK, lineWidth: 3, textAlign: "left" });
    pen.strokeRect(12, height - 14, metres * scale, 2);
    pen.fillRect(12, height - 14, metres * scale, 2);
    pen.strokeText(`${metres} m`, 12, height - 20);
    pen.fillText(`${metres} m`, 12, height - 20);
  }

  // Marks entries on a timeline: chat in the upper half, events in the lower, and deaths in both.
  paintMarks(canvas, entries) {
    const { pen, width, height } = ReplayPainter.#prepare(canvas);
    const { start, end } = this.#model;
    for (const { at, kind } of entries.toSorted((a, b) => (a.kind === "death") - (b.kind === "death"))) {
      const x = ((at - start) / Math.max(end - start, 1)) * (width - 3);
      pen.fillStyle = ReplayPainter.markOf(kind);
      pen.fillRect(x, kind === "chat" || kind === "death" ? 0 : height / 2 + 1, 3, kind === "death" ? height : height / 2 - 1);
    }
  }
}
