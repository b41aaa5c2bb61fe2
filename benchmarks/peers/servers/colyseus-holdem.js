// Hold'em on Colyseus that stores nothing and proves nothing.

import { serve } from "./colyseus-room.js";
import { HoldemRoom } from "./holdem-room.js";

await serve(HoldemRoom);
