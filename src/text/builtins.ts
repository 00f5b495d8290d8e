/**
 * Loads one of Node's own modules at the moment it is needed, without waiting. Most scans need no `zlib`, and it
 * takes a millisecond to load.
 */
export const builtin: NodeJS.Process['getBuiltinModule'] = globalThis.process.getBuiltinModule;
