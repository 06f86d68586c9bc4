# Lets Seta, or any trainer of Godot RL Agents, play a game in Godot 3. For Godot 4, use that
# project's own plug-in.
#
# Add one node with this script to the scene. It plays the nodes in the group "AGENT", which need:
#
#   get_obs_space()     {"obs": {"space": "box", "size": [4]}}
#   get_action_space()  {"jump": {"action_type": "discrete", "size": 2}}
#   get_obs()           {"obs": [0.5, 0.0, 1.0, 0.0]}
#   set_action(action)  It holds until the next.
#   get_reward()        What has been earned since zero_reward().
#   zero_reward()
#   get_done()          Whether the episode is over. The agent then waits for reset().
#   get_info()          {"is_success": true}
#   reset()             Starts an episode at once.
#
# If no trainer is listening, it does nothing, and the game is yours to play.
extends Node

const HOST = "127.0.0.1"
const CONNECT_MSEC = 3000

# The physics frames in one step.
export var action_repeat = 4
export var port = 11008

var _peer = StreamPeerTCP.new()
var _agents = []
# The frames that the trainer's last action has been held for; -1 if no answer is owed.
var _held = -1


# The value of `--name=value` on the command line, as text.
static func argument(name, otherwise):
	var prefix = "--%s=" % name
	for word in OS.get_cmdline_args():
		if word.begins_with(prefix):
			return word.trim_prefix(prefix)
	return str(otherwise)


func _ready():
	action_repeat = int(argument("action_repeat", action_repeat))
	seed(int(argument("env_seed", 0)))
	# It runs first in each frame, so an agent is seen as the last frame left it.
	process_priority = -1000
	set_physics_process(_dial(int(argument("port", port))))


func is_playing():
	return is_physics_processing()


func _dial(number):
	var deadline = OS.get_ticks_msec() + CONNECT_MSEC
	_peer.connect_to_host(HOST, number)
	while _peer.get_status() == _peer.STATUS_CONNECTING and OS.get_ticks_msec() < deadline:
		OS.delay_msec(1)
	if _peer.get_status() != _peer.STATUS_CONNECTED:
		print("No trainer is listening on port %d." % number)
		return false
	_peer.set_no_delay(true)
	return true


# The game stands still while this waits for the trainer.
func _physics_process(_delta):
	if _held >= 0:
		_held += 1
		if _held < action_repeat:
			return
		_held = -1
		_report()
	while _held < 0 and is_playing():
		_obey(_receive())


func _obey(message):
	match message["type"]:
		"env_info":
			_agents = get_tree().get_nodes_in_group("AGENT")
			_send({
				"type": "env_info",
				"n_agents": _agents.size(),
				"observation_space": _ask("get_obs_space"),
				"action_space": _ask("get_action_space"),
			})
		"reset":
			if message.has("seed"):
				seed(int(message["seed"]))
			_ask("reset")
			_ask("zero_reward")
			_send({"type": "reset", "obs": _ask("get_obs"), "done": _ask("get_done")})
		"action":
			for index in _agents.size():
				_agents[index].set_action(message["action"][index])
			_held = 0
		"call":
			_send({"type": "call", "returns": _ask(message["method"])})
		"close":
			set_physics_process(false)
			get_tree().quit()


func _report():
	var step = {"type": "step", "reward": _ask("get_reward"), "info": _ask("get_info")}
	step["done"] = _ask("get_done")
	for index in _agents.size():
		_agents[index].zero_reward()
		if step["done"][index]:
			_agents[index].reset()
	step["obs"] = _ask("get_obs")
	_send(step)


func _ask(method):
	var answers = []
	for agent in _agents:
		answers.append(agent.call(method))
	return answers


# A trainer that has gone counts as one that says "close".
func _receive():
	var header = _peer.get_data(4)
	if header[0] == OK:
		var length = StreamPeerBuffer.new()
		length.data_array = header[1]
		var body = _peer.get_data(length.get_u32())
		var message = parse_json(body[1].get_string_from_utf8()) if body[0] == OK else null
		if message is Dictionary and message.has("type"):
			return message
	return {"type": "close"}


# In one write, so that the length does not travel alone.
func _send(message):
	var frame = StreamPeerBuffer.new()
	frame.put_utf8_string(to_json(message))
	_peer.put_data(frame.data_array)
