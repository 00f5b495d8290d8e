import './guard.ts';
import { action } from '../action.ts';
import { main } from '../main.ts';

void main((_args, io) => action(io));
