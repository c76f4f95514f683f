o<a> sub
o1 repeat [#1]
o2 if [#<_h> gt 1]
o1 break
o2 elseif [0]
o2 else
M3 G1 X[atan[1]/[2]] Y1 Z0 F9
o2 endif
o1 endrepeat
o<a> endsub [1]
#<_h>=0
o3 do
o<a> call [2]
o3 while [0]
