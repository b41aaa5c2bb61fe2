// Where seats go around the table.

const SAMPLES = 360;

/** Below this width, or this height, the table is drawn small. */
const FULL_SIZE = { width: 700, height: 370 };

/** A table that is lower than this has no room for four rows of seats with their cards. */
const FOUR_ROWS_PX = 330;

/** @param {{width: number, height: number}} area */
export function isCompact({ width, height }) {
  return width < FULL_SIZE.width || height < FULL_SIZE.height;
}

/**
 * Return evenly spaced points around the table, clockwise from the bottom. Both `x` and `y` run from -1 to 1.
 * @param {number} count @param {{width: number, height: number}} area
 */
export function seatPositions(count, area) {
  if (isCompact(area) && area.height < FOUR_ROWS_PX && count >= 8 && count <= 10) return threeRows(count);
  // A compact table is closer to a rectangle, because its seats need the space in the corners.
  const power = isCompact(area) ? 0.3 : 0.72;
  /** @param {number} value */
  const bent = (value) => Math.sign(value) * Math.abs(value) ** power;
  const points = Array.from({ length: SAMPLES + 1 }, (_, index) => {
    const angle = (2 * Math.PI * index) / SAMPLES;
    return { x: bent(-Math.sin(angle)), y: bent(Math.cos(angle)), along: 0 };
  });
  // Seats are rectangles, so two do not overlap if they are far enough apart on either axis. Distance along the edge is
  // therefore measured on whichever axis changes more.
  for (let index = 1; index <= SAMPLES; index++) {
    const [last, next] = [points[index - 1], points[index]];
    const [across, down] = [Math.abs(next.x - last.x) * area.width, Math.abs(next.y - last.y) * area.height];
    next.along = last.along + Math.max(across, down, 1e-6);
  }
  return Array.from({ length: count }, (_, index) => {
    const along = (points[SAMPLES].along * index) / count;
    const at = Math.max(
      1,
      points.findIndex((point) => point.along >= along),
    );
    const [last, next] = [points[at - 1], points[at]];
    const share = (along - last.along) / (next.along - last.along);
    return { x: last.x + (next.x - last.x) * share, y: last.y + (next.y - last.y) * share };
  });
}

/** Three seats at the bottom, one at each side, and the rest along the top. @param {number} count */
function threeRows(count) {
  const top = Array.from({ length: count - 5 }, (_, index) => ({ x: (2 * index) / (count - 6) - 1, y: -1 }));
  return [{ x: 0, y: 1 }, { x: -1, y: 1 }, { x: -1, y: 0 }, ...top, { x: 1, y: 0 }, { x: 1, y: 1 }];
}
