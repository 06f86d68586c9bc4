# Runs and jumps, by the arrow keys and space or as the bridge says.
extends KinematicBody2D

# In pixels and seconds. A jump at full speed carries about 125 pixels.
const SIZE = Vector2(12, 16)
const SPEED = 220.0
const ACCELERATION = 1500.0
const JUMP = 340.0
const GRAVITY = 1200.0
const TIME_LIMIT = 5.0
# The action "run": stand, right or left.
const DIRECTIONS = [0, 1, -1]

enum Fate { RUNNING, CLEARED, FAILED }

var _course
var _steered
var _direction = 0
var _jumping = false
var _velocity = Vector2()
var _grounded = true
var _seconds = 0.0
var _fate = Fate.RUNNING
var _reward = 0.0


func _init(course, steered):
	_course = course
	_steered = steered
	var shape = CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.extents = SIZE / 2
	add_child(shape)
	collision_layer = 0
	add_to_group("AGENT")
	reset()


func _physics_process(delta):
	if not _steered:
		_direction = Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left")
		_jumping = Input.is_action_pressed("ui_select")
	if _fate == Fate.RUNNING:
		_move(delta)
		_judge()
	elif not _steered:
		reset()


func _move(delta):
	_velocity.x = move_toward(_velocity.x, _direction * SPEED, ACCELERATION * delta)
	_velocity.y += GRAVITY * delta
	if _jumping and _grounded:
		_velocity.y = -JUMP
		# Or else hopping all the way would be as good as aiming.
		_reward -= 0.25
	var before = position.x
	_velocity = move_and_slide(_velocity, Vector2.UP)
	_grounded = is_on_floor()
	_reward += (position.x - before) / 200.0
	_seconds += delta


func _judge():
	if _grounded and position.x > _course.finish() - SIZE.x:
		_fate = Fate.CLEARED
		_reward += 1.0
	elif position.y > SIZE.y or _seconds > TIME_LIMIT:
		_fate = Fate.FAILED
		_reward -= 1.0


func _draw():
	draw_rect(Rect2(-SIZE / 2, SIZE), Color.coral)


func reset():
	position = Vector2(rand_range(10, 50), -SIZE.y / 2 - 0.1)
	_velocity = Vector2()
	_grounded = true
	_seconds = 0.0
	_fate = Fate.RUNNING


func get_obs_space():
	return {"obs": {"space": "box", "size": [6]}}


func get_action_space():
	return {
		"run": {"action_type": "discrete", "size": DIRECTIONS.size()},
		"jump": {"action_type": "discrete", "size": 2},
	}


func get_obs():
	var ahead = _course.ahead(position.x)
	var place = [ahead[0] / 100.0, ahead[1] / 100.0, position.y / 100.0]
	return {"obs": place + [_velocity.x / SPEED, _velocity.y / JUMP, float(_grounded)]}


func set_action(action):
	_direction = DIRECTIONS[int(action["run"])]
	_jumping = action["jump"] == 1


func get_reward():
	return _reward


func zero_reward():
	_reward = 0.0


func get_done():
	return _fate != Fate.RUNNING


func get_info():
	return {"is_success": _fate == Fate.CLEARED}
