import { threatDetect } from '../../threat-detect/main.ts';
import { main } from '../main.ts';

void main(threatDetect);
