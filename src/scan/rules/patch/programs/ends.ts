/** The ends of flows that a text may hold, as bits. */
export type Ends = number;

export const END = {
  /** The whole environment, or a file of credentials. */
  secrets: 1 << 0,
  token: 1 << 1,
  network: 1 << 2,
  /** A host that is written out. */
  address: 1 << 3,
  process: 1 << 4,
  evaluate: 1 << 5,
  load: 1 << 6,
  decode: 1 << 7,
  unpack: 1 << 8,
  input: 1 << 9,
  query: 1 << 10,
  remove: 1 << 11,
  home: 1 << 12,
  /** Something that a rule minds by itself. */
  whole: 1 << 13,
  /** A command that matters if the program starts it. */
  command: 1 << 14,
  /** A timer, which runs text only if that was decoded. */
  defer: 1 << 15,
} as const;

/** Every end, for a change that is read whatever it adds. */
export const ANY_END: Ends = -1;

/** What some rule reports. */
const FLOWS: Ends[] = [
  END.whole,
  END.secrets | END.network,
  END.token | END.network | END.address,
  END.network | END.process,
  END.network | END.evaluate,
  END.network | END.load,
  END.decode | END.process,
  END.decode | END.evaluate,
  END.decode | END.load,
  END.decode | END.defer,
  END.unpack | END.evaluate,
  END.input | END.process,
  END.input | END.evaluate,
  END.input | END.query,
  END.remove | END.home,
  END.command | END.process,
];

/** A new address gives an old request a new meaning. */
const touched = (added: Ends): Ends => (added & END.address ? added | END.network : added);

/** Whether a text holds both ends of a flow. */
export function holdsFlow(ends: Ends): boolean {
  return FLOWS.some((flow) => (ends & flow) === flow);
}

/** Whether two texts hold a flow between them that neither holds alone. */
export function completesFlow(a: Ends, b: Ends): boolean {
  return FLOWS.some((flow) => ((a | b) & flow) === flow && (a & flow) !== flow && (b & flow) !== flow);
}

export interface Named {
  /** What a file names, as far as it is known. */
  ends: Ends;
  /** What its added lines name. */
  added: Ends;
}

/** Whether a file holds both ends of a flow, and its added lines at least one. */
export function addsToFlow(file: Named): boolean {
  return FLOWS.some((flow) => (file.ends & flow) === flow && (touched(file.added) & flow) !== 0);
}

/**
 * Whether two files hold the ends of a flow between them, and the edit of each takes part in it. A file whose edit
 * takes no part is as good as unchanged.
 */
export function joinInFlow(a: Named, b: Named): boolean {
  return FLOWS.some((flow) => {
    const [ofA, ofB] = [a.ends & flow, b.ends & flow];
    if ((ofA | ofB) !== flow || flow === END.whole) return false;
    if ((touched(a.added) & ofA) === 0 || (touched(b.added) & ofB) === 0) return false;
    // A file that holds all of a flow is read anyway, and needs the other only if the two add all of it.
    return (ofA !== flow && ofB !== flow) || (touched(a.added | b.added) & flow) === flow;
  });
}
