// Turns the records that a join has found into pairs. In its table, a record's first word is the
// address of its key's next record or 0, plus 1 in the key's first one once that has found a partner.
import { HEADER, rowOf } from "./record";
import { get } from "./simd";

/** The same as the words of `Matches.state`. */
@unmanaged
class Pairing {
  /** The next record to pair, and where its entry in the list of found records is. */
  probe: usize;
  found: usize;
  foundEnd: usize;
  /** Where to list each pair's key, probing row and table row, and where that room ends. */
  pairs: usize;
  pairsEnd: usize;
  /** The row that stands for a missing one. */
  nulls: usize;
  keepsProbe: u32;
}

/** @inline */
function put(pair: usize, record: usize, probeRow: usize, tableRow: usize): void {
  store<u32>(pair, record + HEADER);
  store<u32>(pair, probeRow, 4);
  store<u32>(pair, tableRow, 8);
}

/** Lists pairs until there are no more or there is no room, and gives the address after them. */
export function pair(address: usize): usize {
  const state = changetype<Pairing>(address);
  const nulls = state.nulls;
  const keepsProbe = state.keepsProbe;
  let probe = state.probe;
  let found = state.found;
  let pair = state.pairs;
  while (found < state.foundEnd && pair < state.pairsEnd) {
    // Whether a key was found can't be predicted. The words at address 0 are zeros.
    const match = load<u32>(found);
    put(pair, probe, rowOf(probe), select(rowOf(match), nulls, match));
    pair += 12 * (u32(match != 0) | keepsProbe);
    const next = load<u32>(match) & ~1;
    if (next != 0) {
      store<u32>(found, next);
    } else {
      probe += load<u32>(probe);
      found += 4;
    }
  }
  state.probe = probe;
  state.found = found;
  return pair;
}

export function markFound(records: usize, count: u32): void {
  for (let i: u32 = 0; i < count; i++) {
    const record = get(records, i);
    store<u32>(record, load<u32>(record) | u32(record != 0));
  }
}

/** Does as `pair` does for the records without a partner, with a table's slots as its list. */
export function pairLeftovers(address: usize, tagMask: u32): usize {
  const state = changetype<Pairing>(address);
  let pair = state.pairs;
  while (state.found < state.foundEnd && pair < state.pairsEnd) {
    const record = load<u32>(state.found) & ~tagMask;
    if (record == 0 || load<u32>(record) & 1) {
      state.found += 4;
    } else {
      put(pair, record, state.nulls, rowOf(record));
      pair += 12;
      store<u32>(state.found, load<u32>(record));
    }
  }
  return pair;
}
