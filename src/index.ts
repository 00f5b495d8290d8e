import { threadEntry } from './scan/tasks/entry.ts';

// Where a bundler has left this file behind, everything is parsed on the caller's thread.
threadEntry.file = new URL('./library/sallyport-thread.js', import.meta.url);

export type { Detection } from './detect/detection.ts';
export { detect, scan } from './library/library.ts';
export type { DetectOptions, EngineOptions, ScanOptions } from './library/options.ts';
export { renderComment } from './markdown/comment.ts';
export { type Inbound, type InboundMessage, quoteInbound, readInbound } from './markdown/inbound.ts';
export * as parts from './markdown/parts.ts';
export type { TextPolicy } from './markdown/policy.ts';
export { sanitize, sanitizeLine } from './markdown/sanitize.ts';
export { refuseSecrets, SecretError } from './markdown/secrets.ts';
export { readState, type State, withState } from './markdown/state.ts';
export type { Capability, Category, Confidence, Finding, Report, Unexamined } from './scan/finding.ts';
export { UserError } from './text/errors.ts';
