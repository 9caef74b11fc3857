#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 light;
layout(location = 0) out vec3 colour;

// A camera above the plane of the orbit, looking at the origin, for a 16:9 picture.
const float kTurn = 1.15;
const float kTilt = 0.45;
const float kDistance = 30.0;
const vec2 kZoom = vec2(1.0, 16.0 / 9.0) * 3.5;

void main() {
  float right = position.x * cos(kTurn) - position.y * sin(kTurn);
  float ahead = position.x * sin(kTurn) + position.y * cos(kTurn);
  float up = ahead * cos(kTilt) + position.z * sin(kTilt);
  float depth = kDistance + ahead * sin(kTilt) - position.z * cos(kTilt);
  gl_Position = vec4(vec2(right, -up) * kZoom, 0.5 * depth, depth);
  gl_PointSize = 1.0;
  colour = light;
}
