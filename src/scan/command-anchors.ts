// The literals without which no patch rule can match a command, for a prefilter that loads no rule.
import { commandAnchors } from './rules/patch/programs/command-filter.ts';

export const COMMAND_ANCHORS: readonly string[] = commandAnchors();
