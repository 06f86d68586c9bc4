# A player on a floor, in Godot 3's own physics, whose buttons are pressed by the clock.
extends SceneTree


class Player:
	extends KinematicBody2D
	var velocity = Vector2()
	var frame = 0

	func _physics_process(delta):
		frame += 1
		hold("ui_right", frame % 200 < 70)
		hold("ui_left", frame % 200 > 100 and frame % 200 < 170)
		hold("ui_accept", frame > 400 and frame % 90 < 40)
		var way = Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left")
		velocity.x = move_toward(velocity.x, 300 * way, 1500 * delta)
		velocity.y += 980 * delta
		if is_on_floor() and frame > 400 and frame % 90 == 0:
			velocity.y = -400
		velocity = move_and_slide(velocity, Vector2.UP)
		if frame == 1200:
			get_tree().quit()

	func hold(action, held):
		if held:
			Input.action_press(action)
		else:
			Input.action_release(action)


func _init():
	var ground = shaped(StaticBody2D.new(), Vector2(5000, 50))
	ground.position.y = 100
	var recorder = load("res://recorder.gd").new()
	recorder.folder = "res://"
	shaped(Player.new(), Vector2(6, 7.5)).add_child(recorder)


func shaped(body, extents):
	var shape = CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.extents = extents
	body.add_child(shape)
	root.add_child(body)
	return body
