import { dayOf, MILLIS_PER_DAY } from "./calendar.js";

/** The range of JavaScript's Date, and so of Node's zone data. */
const LAST_INSTANT = 8.64e15;

const RECENT_DAYS = 1 << 12;

/** The offsets around one day, in which a zone changes at most once. */
interface DayOffsets {
  readonly day: number;
  readonly before: number;
  readonly change: number;
  readonly after: number;
}

/** A time zone: a fixed offset, or the rules of a named one. Offsets are milliseconds. */
export class Zone {
  private readonly days = new Map<number, DayOffsets>();
  /** Some of those, where they are found several times as fast. */
  private readonly recent: (DayOffsets | undefined)[];

  constructor(
    /** Null for a fixed offset. */
    readonly name: string | null,
    private readonly fixedOffset: number,
    private readonly lookUp?: (instant: number) => number,
  ) {
    this.recent = new Array<undefined>(lookUp ? RECENT_DAYS : 0);
  }

  offsetAt(instant: number): number {
    return this.lookUp === undefined ? this.fixedOffset : this.offsetByRules(instant, this.lookUp);
  }

  private offsetByRules(instant: number, lookUp: (instant: number) => number): number {
    const day = dayOf(instant);
    const slot = day & (RECENT_DAYS - 1);
    let offsets = this.recent[slot];
    if (offsets === undefined || offsets.day !== day) {
      offsets = this.recent[slot] = this.days.get(day) ?? offsetsOfDay(day, lookUp);
      this.days.set(day, offsets);
    }
    return instant < offsets.change ? offsets.before : offsets.after;
  }

  /** When clocks here first show a local time. Null if they skip it. */
  instantOf(local: number): number | null {
    return this.lookUp === undefined ? local - this.fixedOffset : this.instantByRules(local);
  }

  private instantByRules(local: number): number | null {
    const early = local - this.offsetAt(local - MILLIS_PER_DAY);
    if (early + this.offsetAt(early) === local) return early;
    const late = local - this.offsetAt(local + MILLIS_PER_DAY);
    return late + this.offsetAt(late) === local ? late : null;
  }

  /** The same, but a skipped time moves on by the length of the gap. */
  lenientInstantOf(local: number): number {
    return this.instantOf(local) ?? local - this.offsetAt(local - MILLIS_PER_DAY);
  }
}

function offsetsOfDay(day: number, lookUp: (instant: number) => number): DayOffsets {
  let [low, change] = [day * MILLIS_PER_DAY, (day + 1) * MILLIS_PER_DAY];
  const [before, after] = [lookUp(low), lookUp(change)];
  while (before !== after && change - low > 1) {
    const middle = low + Math.floor((change - low) / 2);
    if (lookUp(middle) === before) low = middle;
    else change = middle;
  }
  return { day, before, change, after };
}

export const UTC = /* @__PURE__ */ new Zone(null, 0);
const zones = /* @__PURE__ */ new Map<string | number, Zone>();

export function fixedZone(offset: number): Zone {
  if (offset === 0) return UTC;
  let zone = zones.get(offset);
  if (!zone) zones.set(offset, (zone = new Zone(null, offset)));
  return zone;
}

/** A zone such as `Europe/Oslo`, or null if Node doesn't know the name. */
export function namedZone(name: string): Zone | null {
  if (name === "UTC") return UTC;
  const known = zones.get(name);
  if (known) return known;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  } catch {
    return null;
  }
  const zone = new Zone(name, 0, (instant) => {
    const printed = format.format(Math.max(-LAST_INSTANT, Math.min(instant, LAST_INSTANT)));
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(printed) ?? [];
    return (sign === "-" ? -1000 : 1000) * (+hours * 3600 + +minutes * 60 + +seconds);
  });
  zones.set(name, zone);
  return zone;
}

let host: Zone | undefined;
let spelled: string | undefined;
let chosen: Zone | undefined;

/** The zone of times that don't name one: the host's, unless the script has SET another. */
export function defaultZone(): Zone {
  return (chosen ??= (spelled && zoneFromString(spelled)) || (host ??= hostZone()));
}

function hostZone(): Zone {
  // Starting Intl takes about 20 ms, which a host in UTC needn't pay.
  if (process.env.TZ === "UTC" || Date().endsWith("(Coordinated Universal Time)")) return UTC;
  return namedZone(new Intl.DateTimeFormat().resolvedOptions().timeZone) ?? UTC;
}

/** A zone as scripts spell it: `+05:30` or a name. Null if it is neither. */
export function zoneFromString(spelling: string): Zone | null {
  const offset = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(spelling);
  if (!offset) return namedZone(spelling);
  const [, sign, hours, minutes = 0] = offset;
  return fixedZone((sign === "-" ? -60_000 : 60_000) * (+hours * 60 + +minutes));
}

/** Only notes the spelling, so that a bundle without dates needs nothing else of this file. */
export function setDefaultZone(spelling: string | undefined): void {
  if (spelling !== spelled) [spelled, chosen] = [spelling, undefined];
}
