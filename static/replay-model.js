// What a replay shows at any moment. Times are milliseconds since the report was made.
"use strict";

class ReplayModel {
  // A moving actor has a pose this often. After a longer gap, it stood still until then.
  static SAMPLE = 200;
  // A longer move between two poses, in metres, is a teleport.
  static LEAP = 12;
  static AIRBORNE = 1;
  static HIDDEN = 2;
  static ABSENT = 4;

  // Returns the index of the last item at or before a time, or -1.
  static lastAt(items, time, timeOf = (item) => item[0]) {
    let low = 0;
    for (let high = items.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (timeOf(items[middle]) <= time) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  constructor({ report, clips, chat }) {
    this.clips = clips;
    this.start = Math.min(...clips.map((clip) => clip.at));
    this.end = Math.max(...clips.map((clip) => clip.at + clip.length));
    // Players by key: the character's id, or for a deleted account its place in a clip.
    this.players = new Map();
    this.entries = chat.map((line) => ({ ...line, kind: "chat", keys: [line.character_id] }));
    for (const clip of clips) this.#add(clip);
    this.entries.sort((a, b) => a.at - b.at);

    this.parties = [];
    for (const [key, role] of [[report.character_id, "reported"], [report.reporter_id, "reporter"]]) {
      if (!this.players.has(key)) continue;
      this.players.get(key).role = role;
      this.parties.push(key);
    }
  }

  #add(clip) {
    clip.actors.forEach((actor, index) => {
      actor.clip = clip;
      actor.key = actor.character_id ?? `${clip.id}-${index}`;
      if (actor.kind !== "player") return;
      actor.name ||= "A deleted player";
      if (actor.poses.length === 0) return;
      if (!this.players.has(actor.key)) this.players.set(actor.key, { key: actor.key, name: actor.name, actors: [] });
      this.players.get(actor.key).actors.push(actor);
    });
    for (const event of clip.events) {
      const actor = clip.actors[event.actor];
      const target = clip.actors[event.target];
      this.entries.push({ ...event, at: clip.at + event.at, clip, actor, target, keys: [actor.key, target?.key] });
    }
  }

  // Returns where an actor is, in metres, or was last if it is absent. Before its first pose it is nowhere.
  poseAt({ clip, poses }, time) {
    const { SAMPLE, LEAP, ABSENT } = ReplayModel;
    const at = time - clip.at;
    const index = ReplayModel.lastAt(poses, at);
    if (index < 0) return null;
    const from = poses[index];
    const to = poses[index + 1] ?? from;
    const length = Math.min(to[0] - from[0], 1.5 * SAMPLE);
    const glides = length > 0 && !(from[5] & ABSENT) && Math.hypot(to[1] - from[1], to[3] - from[3]) < LEAP * 100;
    const share = glides ? Math.max(0, 1 - (to[0] - at) / length) : 0;
    const [x, y, z] = [1, 2, 3].map((axis) => (from[axis] + (to[axis] - from[axis]) * share) / 100);
    const turn = ((to[4] - from[4] + 540) % 360) - 180;
    const absent = Boolean(from[5] & ABSENT) || at > clip.length;
    return { x, y, z, yaw: ((from[4] + turn * share) * Math.PI) / 180, state: from[5], absent, since: clip.at + from[0], index };
  }

  valuesAt({ clip, values }, time) {
    return values.flatMap(({ name, readings }) => {
      const reading = readings[ReplayModel.lastAt(readings, time - clip.at)];
      return reading ? [{ name, value: reading[1], limit: reading[2] }] : [];
    });
  }

  // Returns a player's actor and pose: in the clip where they are, or else were last, or else will be first.
  find(key, time) {
    const { actors } = this.players.get(key);
    const seen = actors.map((actor) => ({ actor, pose: this.poseAt(actor, time) })).filter(({ pose }) => pose);
    seen.sort((a, b) => a.pose.absent - b.pose.absent || b.pose.since - a.pose.since);
    if (seen.length > 0) return seen[0];
    const arrival = (actor) => actor.clip.at + actor.poses[0][0];
    const actor = actors.reduce((a, b) => (arrival(b) < arrival(a) ? b : a));
    return { actor, pose: { ...this.poseAt(actor, arrival(actor)), absent: true } };
  }

  // Returns the storey of a height, or -1 for over them all.
  storeyOf(clip, y) {
    return clip.map.tops.findIndex((top) => y <= top);
  }

  // Returns the storey that an actor last stood on, so that a jump does not change the map.
  floorOf({ clip, poses }, { index }) {
    while (index > 0 && poses[index][5] & ReplayModel.AIRBORNE) index--;
    return this.storeyOf(clip, poses[index][2] / 100);
  }

  // Returns the chat lines and events of the last milliseconds up to a time.
  recent(time, length) {
    const upTo = (end) => ReplayModel.lastAt(this.entries, end, (entry) => entry.at) + 1;
    return this.entries.slice(upTo(time - length), upTo(time));
  }
}
