// What the process prints is masked in one place, far from the command that read the settings.
import type { SecretShape } from './secret-shapes.ts';

let shapes: readonly SecretShape[] = [];

/** The `[[scan.secrets]]` of the settings that were read. It is the same list until a new shape is noted. */
export const shapesInUse = (): readonly SecretShape[] => shapes;

export function noteShapes(read: readonly SecretShape[]): void {
  const known = new Set(shapes.map((shape) => JSON.stringify(shape)));
  const fresh = read.filter((shape) => !known.has(JSON.stringify(shape)));
  if (fresh.length > 0) shapes = [...shapes, ...fresh];
}
