/** As Tiled saves it. Tile 1 is sky, 2 rock, 3 a slope, which is also used flipped, 4 a plank and 5 a conveyor. */
export const PLATFORMER_MAP: string = `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="41" height="9" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="Tiles" tilewidth="16" tileheight="16" tilecount="5" columns="5">
  <tile id="1"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
  <tile id="2"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
  <tile id="3" type="one-way"><objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup></tile>
  <tile id="4">
   <properties><property name="surfaceVelocity" type="float" value="2"/></properties>
   <objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
  </tile>
 </tileset>
 <layer id="1" name="Level" width="41" height="9"><data encoding="csv">
1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,
1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,
1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,
1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,4,4,4,4,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,
2,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2,
2,1,1,1,1,1,3,2,2,2,2147483651,1,1,1,4,4,4,4,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2,
2,1,1,1,1,3,2,2,2,2,2,2147483651,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2,
2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,5,5,5,5,5,5,5,5,1,1,1,1,1,2,2,2,2,2,2,
2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2
</data></layer>
 <objectgroup id="2" name="Pickups">
  <object id="1" type="coin" x="60" y="95" width="8" height="8"><ellipse/></object>
  <object id="2" type="coin" x="132" y="63" width="8" height="8"><ellipse/></object>
  <object id="3" type="coin" x="236" y="60" width="8" height="8"><ellipse/></object>
  <object id="4" type="coin" x="313" y="26" width="8" height="8"><ellipse/></object>
  <object id="5" type="coin" x="340" y="31" width="8" height="8"><ellipse/></object>
  <object id="6" type="coin" x="420" y="95" width="8" height="8"><ellipse/></object>
  <object id="7" type="coin" x="524" y="57" width="8" height="8"><ellipse/></object>
  <object id="8" type="coin" x="604" y="95" width="8" height="8"><ellipse/></object>
 </objectgroup>
 <objectgroup id="3" name="Route">
  <object id="9" name="start" x="32" y="100"><point/></object>
  <object id="10" name="jump" x="208" y="112"><point/></object>
  <object id="11" name="jump" x="276" y="80"><point/></object>
  <object id="12" name="drop" x="346" y="48"><point/></object>
  <object id="13" name="jump" x="456" y="112"><point/></object>
  <object id="14" name="stop" x="616" y="112"><point/></object>
 </objectgroup>
 <objectgroup id="4" name="Props">
  <properties><property name="density" type="float" value="500"/></properties>
  <object id="15" type="crate" x="384" y="98" width="14" height="14"/>
  <object id="16" type="crate" x="432" y="98" width="14" height="14"/>
 </objectgroup>
 <objectgroup id="5" name="Water">
  <object id="17" x="480" y="115" width="80" height="13"/>
 </objectgroup>
</map>
`;
