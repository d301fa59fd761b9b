"""Its rectangles are made again in every frame, as the map is drawn with a camera."""

import pygame

game_map = [
    list(line)
    for line in [
        "################",
        "#              #",
        "#              #",
        "#        ###   #",
        "#              #",
        "#   ###      # #",
        "#            # #",
        "#       #    # #",
        "################",
    ]
]


def move(rect, movement, tiles):
    hits = {"floor": False, "roof": False}
    # Bug: rect.move_ip(movement)
    rect.x += movement[0]
    for tile in [each for each in tiles if rect.colliderect(each)]:
        if movement[0] > 0:
            rect.right = tile.left
        elif movement[0] < 0:
            rect.left = tile.right
    rect.y += movement[1]
    for tile in [each for each in tiles if rect.colliderect(each)]:
        if movement[1] > 0:
            rect.bottom, hits["floor"] = tile.top, True
        else:
            rect.top, hits["roof"] = tile.bottom, True
    return hits


pygame.init()
display, clock = pygame.display.set_mode((300, 200)), pygame.time.Clock()
player_rect, momentum, scroll = pygame.Rect(30, 100, 9, 14), 0, [0, 0]
grass = pygame.Surface((16, 16))
while not pygame.event.get(pygame.QUIT):
    scroll[0] += (player_rect.x - scroll[0] - 150) / 20
    tile_rects = []
    for y, layer in enumerate(game_map):
        for x, letter in enumerate(layer):
            if letter == "#":
                display.blit(grass, (x * 16 - scroll[0], y * 16))
                tile_rects.append(pygame.Rect(x * 16, y * 16, 16, 16))
    keys, momentum = pygame.key.get_pressed(), min(momentum + 0.3, 4)
    step = 2 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]), round(momentum)
    touched = move(player_rect, step, tile_rects)
    if touched["floor"] or touched["roof"]:
        momentum = -5.5 * (touched["floor"] and keys[pygame.K_UP])
    pygame.draw.rect(display, "red", player_rect.move(-scroll[0], 0))
    pygame.display.update()
    clock.tick(60)
