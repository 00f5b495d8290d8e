// Each build is laid out differently, so its front says which file a thread starts from.

/** A command that is started with this serves a thread, and does nothing else. */
export const THREAD_ARGUMENT = '--parser-thread';

export const threadEntry: { file?: string | URL | undefined } = {};
