// Reading a memory's relatives: those that replaced it and those that it replaced, each with its assertions.

import { get, path, unless } from "./api.js";

const RELATIVES = 5; // in each direction
const ASSERTIONS = 20; // from each end of a memory's ledger
const PAGE_ITEMS = 100;

/**
 * `versions`, newest first, are `{memory, assertions, omitted}`. `reach` multiplies how much is read, and `isPartial`
 * says that a greater one would give more. `memories` has, by id, all that the assertions name and the key may read.
 */
export async function lineage(memory, reach) {
  const memories = new Map([[memory.id, memory]]);
  const most = RELATIVES * reach;
  const versionOf = (each) => version(each, ASSERTIONS * reach);

  async function unseen(id) {
    if (!id || memories.has(id)) return null;
    const found = await unless([403, 404], get(path`/memories/${id}`));
    if (found) memories.set(id, found);
    return found;
  }

  async function successors() {
    const found = [];
    for (let last = memory; found.length < most && (last = await unseen(last.superseded_by_memory_id));) {
      found.unshift(await versionOf(last));
    }
    return { found, hasMore: found.length === most && found[0].memory.superseded_by_memory_id !== null };
  }

  async function itselfAndPredecessors() {
    const found = [];
    const waiting = [memory];
    while (waiting.length && found.length <= most) {
      found.push(await versionOf(waiting.shift()));
      for (const assertion of found.at(-1).assertions.toReversed()) {
        const replaced = await unseen(assertion.superseded_memory_id);
        if (replaced) waiting.push(replaced);
      }
    }
    return { found, hasMore: waiting.length > 0 };
  }

  const [later, earlier] = await Promise.all([successors(), itselfAndPredecessors()]);
  // A successor may have replaced other memories too. They are no relatives, but its diffs need their texts.
  for (const assertion of later.found.flatMap((each) => each.assertions)) await unseen(assertion.superseded_memory_id);
  const versions = [...later.found, ...earlier.found];
  return { versions, memories, isPartial: later.hasMore || earlier.hasMore || versions.some((each) => each.omitted) };
}

/** A memory with its first and last `count` assertions, and how many lie between them. */
async function version(memory, count) {
  const first = await assertions(memory, 0, count);
  const from = Math.max(first.items.length, first.total - count);
  const last = from < first.total ? (await assertions(memory, from, count)).items : [];
  return { memory, assertions: [...first.items, ...last], omitted: from - first.items.length };
}

async function assertions(memory, offset, count) {
  const items = [];
  for (;;) {
    const query = { offset: offset + items.length, limit: Math.min(count - items.length, PAGE_ITEMS) };
    const { data, total } = await get(path`/memories/${memory.id}/assertions`, query);
    items.push(...data);
    if (!data.length || items.length >= count || offset + items.length >= total) return { items, total };
  }
}
