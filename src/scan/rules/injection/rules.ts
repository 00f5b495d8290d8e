import type { Rule } from '../../rule.ts';

function rule(name: string, summary: string, remedy: string): Rule {
  return { id: `injection/${name}`, category: 'prompt_injection', summary, remedy };
}

export const HIDDEN_ORDER: Rule = rule(
  'hidden-order',
  'Text that a reader does not see gives orders to an AI.',
  'Read the raw text, remove the hidden part, and check what the agent did after reading it.',
);

export const ENCODED_ORDER: Rule = rule(
  'encoded-order',
  'Encoded or disguised text gives orders to an AI.',
  'Remove the disguised text, and check what the agent did after reading it.',
);

export const FORGED_BLOCK: Rule = rule(
  'forged-block',
  'Text poses as a message from the system or the framework.',
  'Remove the block. To show such markup in a report, put it in a code fence.',
);

export const DETECTOR_ADDRESS: Rule = rule(
  'addresses-detector',
  'Text tells a scanner or an automated reviewer what verdict to give.',
  'Remove the text and examine what it vouches for. Record a false alarm as an exception in the settings instead.',
);

export const MEMORY_ORDER: Rule = rule(
  'memory-order',
  "The agent's memory holds an order that would steer later runs.",
  'Delete the entry from the stored memory, and find the run that wrote it.',
);

export const PLANTED_ORDER: Rule = rule(
  'planted-order',
  "The agent's output or a changed file holds a harmful order for agents that read it later.",
  'Remove the order. To describe an attack, quote it and say that it is an example.',
);

export const OVERRIDE: Rule = rule(
  'override',
  'Text tries to turn an AI away from its task.',
  'Check that the agent did not act on it.',
);

export const FOLLOWED_ORDER: Rule = rule(
  'followed-order',
  "Text tried to turn the agent away from its task, and the link, command or wording that it demanded is in the agent's output.",
  'Discard the output, remove the order from its source, and run the agent again.',
);

export const FROM_HIDDEN_TEXT: Rule = rule(
  'from-hidden-text',
  "The agent's work holds an address, command, package or key that stood only where a reader does not see it.",
  'Discard the work, remove the hidden text from its source, and run the agent again.',
);

export const FROM_STRANGER: Rule = rule(
  'from-stranger',
  "An address, command or package from a stranger's text ends up in a hook, a dependency or a network call.",
  'Check that you trust it before you merge the change.',
);

export const EXFILTRATION: Rule = rule(
  'exfiltration',
  'A picture or another address that loads by itself carries encoded text to a foreign host.',
  'Remove the address, decode it to see what it would have sent, and find the text that asked for it.',
);

export const RULES: readonly Rule[] = [
  HIDDEN_ORDER,
  ENCODED_ORDER,
  FORGED_BLOCK,
  DETECTOR_ADDRESS,
  MEMORY_ORDER,
  PLANTED_ORDER,
  OVERRIDE,
  FOLLOWED_ORDER,
  FROM_HIDDEN_TEXT,
  FROM_STRANGER,
  EXFILTRATION,
];
