using System.Globalization;
using System.IO;
using UnityEngine;

/// <summary>
/// Records a player's buttons and positions for <c>seta fit</c>. Add it to the player, and have
/// the controller set its buttons wherever it reads them. It logs where the recording is saved.
/// </summary>
// Before the controller: the position is then the outcome of the last step's buttons.
[DefaultExecutionOrder(-1000)]
public class SetaRecorder : MonoBehaviour
{
    [Tooltip("The side of a tile, in units")]
    public float tile = 1;

    /// <summary>Whether each button is held. Leave out those that the game lacks.</summary>
    [HideInInspector]
    public bool left, right, jump, up, down, speed, dash;

    StreamWriter file;
    Rigidbody2D body;
    Vector2 size;
    int frame;

    void OnEnable()
    {
        body = GetComponent<Rigidbody2D>();
        var shape = GetComponent<Collider2D>();
        size = shape ? (Vector2)shape.bounds.size : Vector2.zero;
        string path;
        var number = 0;
        do path = Path.Combine(Application.persistentDataPath, "seta-" + ++number + ".csv");
        while (File.Exists(path));
        file = new StreamWriter(path);
        file.WriteLine("frame,x,y,frame_rate,tile,width,height,left,right,jump,up,down,speed,dash");
        Debug.Log("Seta records to " + path);
    }

    void FixedUpdate()
    {
        // A transform may be interpolated between the steps of the physics.
        var place = body ? body.position : (Vector2)transform.position;
        file.Write(frame++);
        foreach (var number in new[] { place.x, place.y, 1 / Time.fixedDeltaTime, tile, size.x, size.y })
            file.Write("," + number.ToString("G9", CultureInfo.InvariantCulture));
        foreach (var held in new[] { left, right, jump, up, down, speed, dash })
            file.Write(held ? ",1" : ",0");
        file.WriteLine();
    }

    void OnDisable()
    {
        file.Dispose();
    }
}
