"""A class that keeps its place in a list, and moves by whole pixels. It knows one-way platforms."""


class Actor:
    def __init__(self, box, solids):
        self.pos = [round(box[0]), round(box[1])]
        self.size = box[2:]
        self.solids = solids

    def is_blocked(self, x, y, is_falling):
        width, height = self.size
        for solid in self.solids:
            left, top, across, down = solid
            if x >= left + across or x + width <= left:
                continue
            if y >= top + down or y + height <= top:
                continue
            if not solid.one_way:
                return True
            if is_falling and self.pos[1] + height <= top:
                return True
        return False

    def move_x(self, amount):
        sign = 1 if amount > 0 else -1
        while amount != 0:
            if self.is_blocked(self.pos[0] + sign, self.pos[1], False):
                break
            self.pos[0] += sign
            amount -= sign

    def move_y(self, amount):
        sign = 1 if amount > 0 else -1
        while amount != 0:
            if self.is_blocked(self.pos[0], self.pos[1] + sign, sign > 0):
                break
            self.pos[1] += sign
            amount -= sign


def move(box, step, solids):
    actor = Actor(box, solids)
    actor.move_x(round(step[0]))
    actor.move_y(round(step[1]))
    return actor.pos
