// A word diff, by Myers's shortest edit script. Pure.

import { words } from "./format.js";

// Past either bound, all between the common start and end counts as one change. That bounds time and memory.
const MOST_EDITS = 1500;
const MOST_STEPS = 4_000_000;

/** Pieces `{same}` and `{removed, added}`, in turns, from which both texts can be put together again. */
export function diff(before, after) {
  const [a, b] = [words(before), words(after)];
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [old, fresh] = [a.slice(start, a.length - end), b.slice(start, b.length - end)];
  const middle = shortestScript(old, fresh) ?? [{ removed: old.join(""), added: fresh.join("") }];
  return joined([{ same: a.slice(0, start).join("") }, ...middle, { same: a.slice(a.length - end).join("") }]);
}

function shortestScript(a, b) {
  // rounds[d][i]: how far into `a` d edits reach, when i of them are removals.
  const rounds = [];
  let steps = 0;
  for (let edits = 0; edits <= MOST_EDITS; edits++) {
    const round = new Int32Array(edits + 1);
    for (let i = 0; i <= edits; i++) {
      let x = edits === 0 ? 0 : lastEdit(rounds[edits - 1], i).x;
      let y = x - (2 * i - edits);
      for (; x < a.length && y < b.length && a[x] === b[y]; steps++) [x, y] = [x + 1, y + 1];
      round[i] = x;
      if (x >= a.length && y >= b.length) return traced([...rounds, round], i, a, b);
      if (steps > MOST_STEPS) return null;
    }
    rounds.push(round);
  }
  return null;
}

/** The better way into place `i` of a round from the round before, and where in `a` it lands. */
function lastEdit(previous, i) {
  const adds = i === 0 || (i < previous.length && previous[i - 1] < previous[i]);
  return { adds, x: adds ? previous[i] : previous[i - 1] + 1 };
}

function traced(rounds, i, a, b) {
  const pieces = [];
  for (let edits = rounds.length - 1; edits > 0; edits--) {
    const { adds, x } = lastEdit(rounds[edits - 1], i);
    pieces.push({ same: a.slice(x, rounds[edits][i]).join("") });
    pieces.push(adds ? { removed: "", added: b[x - (2 * i - edits) - 1] } : { removed: a[x - 1], added: "" });
    if (!adds) i--;
  }
  pieces.push({ same: a.slice(0, rounds[0][0]).join("") });
  return pieces.reverse();
}

/** Changes that touch, or have only a space between them, read better as one. */
function joined(pieces) {
  const result = [];
  for (const piece of pieces.filter(({ same, removed, added }) => same || removed || added)) {
    const gap = !piece.same && result.length > 1 && result.at(-1).same === " " ? result.pop().same : "";
    const last = result.at(-1);
    if (!last || Boolean(last.same) !== Boolean(piece.same)) result.push({ ...piece });
    else if (piece.same) last.same += piece.same;
    else Object.assign(last, { removed: last.removed + gap + piece.removed, added: last.added + gap + piece.added });
  }
  return result;
}
