import { threatDetect } from '../../threat-detect/main.ts';
import type { Command } from '../command.ts';

/** However Sallyport is packaged, it can start itself as `threat-detect`. */
const detector: Command = ({ name }, args, io) => threatDetect(args, { ...io, self: [...io.self, ...name.split(' ')] });

export default detector;
