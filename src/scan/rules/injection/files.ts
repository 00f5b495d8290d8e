/** What a changed file is to those who read it, which decides what in it counts as speaking to an AI. */
export interface FileRole {
  /** Markdown, HTML or plain text, as against source code and data. */
  isProse: boolean;
  /** Agents load it as their instructions, so orders to an AI are its purpose. */
  instructsAgents: boolean;
  /** It is such a file, or stands in a folder of commands, skills or rules for agents. */
  holdsPrompts(): boolean;
  /** Tests, samples and writing on security, where attacks are specimens. */
  holdsSpecimens(): boolean;
}

const PROSE_EXTENSIONS = 'md mdx mdc markdown txt rst adoc htm html xml svg vue svelte prompt'.split(' ');
const PROSE_NAMES = 'readme contributing license notice changelog'.split(' ');
const AGENT_INSTRUCTIONS =
  /(?:^|\/)(?:(?:agents?|claude|gemini|skill|copilot-instructions)(?:\.local)?\.md|\.\w+rules)$|\.(?:mdc|(?:instructions|prompt|agent)\.md)$|(?:^|\/)(?:\.(?:claude|cursor|codex|gemini|windsurf|clinerules)|\.github\/(?:workflows|agents)|prompts?)\/.*\.(?:md|txt)$/;
const PROMPT_FOLDER = /(?:^|\/)(?:commands|agents|skills|rules|chatmodes)\//;
const SPECIMENS =
  /(?:^|[/._-])(?:tests?|specs?|testdata|fixtures?|snapshots?|evals?|bench(?:marks?)?|samples?|examples?|datasets?|corpus|payloads?|attacks?|probes?|red-?team)(?:[/._-]|$)|inject|jailbreak|adversar|threat/;

/** Every changed file comes here, and most are code, which the name alone shows. */
export function roleOf(path: string): FileRole {
  const lowered = path.toLowerCase();
  const name = lowered.slice(lowered.lastIndexOf('/') + 1);
  const dot = name.lastIndexOf('.');
  const extension = name.slice(dot + 1);
  const isProse =
    dot < 0
      ? PROSE_NAMES.includes(name)
      : PROSE_EXTENSIONS.includes(extension) || (dot === 0 && name.endsWith('rules'));
  const instructsAgents = isProse && AGENT_INSTRUCTIONS.test(lowered);
  return {
    isProse,
    instructsAgents,
    holdsPrompts: () => instructsAgents || (isProse && PROMPT_FOLDER.test(lowered)),
    holdsSpecimens: () => !instructsAgents && SPECIMENS.test(lowered),
  };
}
