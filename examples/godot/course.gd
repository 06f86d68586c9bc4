# Three platforms with two gaps between them. `--gap=N` sets the gaps' width in pixels, and
# `--runners=N` how many run the course at once, through each other.
extends Node2D

const Runner = preload("runner.gd")
const PLATFORMS = 3
const PLATFORM = Vector2(140, 24)

var gap
# From the top of the first platform, at its left end.
var slabs = []


func _ready():
	position = Vector2(100, 300)
	gap = float($Bridge.argument("gap", 40))
	for index in PLATFORMS:
		_lay(Rect2(Vector2(index * (PLATFORM.x + gap), 0), PLATFORM))
	var steered = $Bridge.is_playing()
	for _index in int($Bridge.argument("runners", 16 if steered else 1)):
		add_child(Runner.new(self, steered))


# Where the course is cleared, by standing there.
func finish():
	return slabs.back().position.x


# How far it is from `x` to the next edge, and to the far side of that gap.
func ahead(x):
	for slab in slabs:
		if x < slab.end.x + gap:
			return [slab.end.x - x, slab.end.x + gap - x]
	return [0.0, 0.0]


func _lay(slab):
	var shape = CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.extents = slab.size / 2
	var body = StaticBody2D.new()
	body.position = slab.position + slab.size / 2
	body.add_child(shape)
	add_child(body)
	slabs.append(slab)


func _draw():
	for slab in slabs:
		draw_rect(slab, Color.darkseagreen)
