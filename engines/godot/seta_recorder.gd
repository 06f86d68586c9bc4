# Records a player's buttons and positions for `seta fit`.
#
# Add a node with this script as a child of the player's CharacterBody2D, and play. It prints where
# the recording is saved.
extends Node

## The input action of each button. Leave out those that the game lacks.
@export var actions = {
	"left": "ui_left",
	"right": "ui_right",
	"jump": "ui_accept",
	"up": "ui_up",
	"down": "ui_down",
	"speed": "",
	"dash": "",
}
## The side of a tile, and the size of the player's collision shape, in pixels.
@export var tile = 16.0
@export var size = Vector2(12, 15)
@export var folder = "user://"

var file
var frame = 0


func _ready():
	var number = 1
	while FileAccess.file_exists(folder.path_join("seta-%d.csv" % number)):
		number += 1
	var path = folder.path_join("seta-%d.csv" % number)
	file = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		push_error("Seta cannot record to " + path)
		set_physics_process(false)
		return
	var header = "frame,x,y,on_ground,frame_rate,tile,width,height"
	for button in actions:
		header += "," + button
	file.store_line(header)
	print("Seta records to ", ProjectSettings.globalize_path(path))


# A child runs after its parent, so the player has made this frame's move.
func _physics_process(delta):
	var body = get_parent()
	var place = body.global_position
	var row = "%d,%.5f,%.5f,%d" % [frame, place.x, place.y, int(body.is_on_floor())]
	row += ",%.3f,%f,%f,%f" % [1.0 / delta, tile, size.x, size.y]
	for button in actions:
		var held = actions[button] != "" and Input.is_action_pressed(actions[button])
		row += ",%d" % int(held)
	file.store_line(row)
	# The editor's stop button gives a game no chance to close its files.
	file.flush()
	frame += 1
