// The literals without which no patch rule can match a command, for a prefilter that loads no rule.
export { BEHAVIOUR_ANCHORS as COMMAND_ANCHORS } from './rules/patch/anchors.ts';
