/**
 * Each commit is the one that the tag names in the action's own repository, except Harden-Runner's, which is what
 * nine public workflows give for its tag. Before v2.21.0 that action stops blocking when it finds no cache entry.
 */
export const PINS = {
  checkoutAction: 'actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1',
  uploadAction: 'actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0',
  downloadAction: 'actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1',
  hardenAction: 'step-security/harden-runner@e14015d583714f6e62063499dc959a02595150a1 # v2.21.1',
} as const;

export const PINNED_ACTION = /^[\w.-]+\/[\w.-]+@[\da-f]{40}$/;

const PIN = /(?<=^ {0,40}uses: )([\w.-]+\/[\w.-]+)@([\da-f]{40})(?: +(#.*))?$/gm;

/** The commit, with its comment, by the action's name. */
export type Pins = Record<string, string>;

export function pinsIn(text: string): Pins {
  return Object.fromEntries(
    [...text.matchAll(PIN)].map(([, name, commit, comment]) => [name, comment ? `${commit} ${comment}` : commit]),
  );
}

export function withPins(text: string, pins: Pins): string {
  return text.replace(PIN, (line, name: string) => (pins[name] ? `${name}@${pins[name]}` : line));
}
