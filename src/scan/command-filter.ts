// The patch rules' own test of whether a command is worth parsing. It admits fewer commands than their anchors do.
export { mayHoldCommands } from './rules/patch/programs/command-filter.ts';
